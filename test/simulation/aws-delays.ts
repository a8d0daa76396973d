import { cloudProfile } from '../../local-emulator/cloud-profile.ts';
import type { Weather } from './weather.ts';

/** The emulator's own delays for `--cloud aws --rtt`, for a simulated world. */
export function awsDelays(rttMs: number, seed: number): Weather['model'] {
  const profile = cloudProfile('aws', seed);
  return {
    up: () => rttMs / 2 + profile.delayMs('gatewayToLambda'),
    down: () => rttMs / 2,
    gateway: () => profile.delayMs('postToConnection') / 2,
    table: () => profile.delayMs('dynamoDb') / 2,
    lambda: () => profile.delayMs('invoke') / 2,
    start: () => profile.delayMs('asyncStart') + profile.coldStartMs,
  };
}
