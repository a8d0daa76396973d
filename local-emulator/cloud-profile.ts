import { QUOTAS } from './quotas.ts';
import type { CloudProfileName } from './types.ts';

/** Assumed, not measured. A call's figure is its whole round trip, as the caller sees it. */
export const HOPS = {
  gatewayToLambda: { p50Ms: 20, p99Ms: 100 },
  postToConnection: { p50Ms: 20, p99Ms: 100 },
  invoke: { p50Ms: 20, p99Ms: 100 },
  dynamoDb: { p50Ms: 7, p99Ms: 40 },
  putEvents: { p50Ms: 20, p99Ms: 100 },
  asyncStart: { p50Ms: 73, p99Ms: 225 },
} as const;
const COLD_START_MS = 400;
/** The 99th percentile of the standard normal distribution. */
const NORMAL_P99 = 2.3263;

export type Hop = keyof typeof HOPS;

export interface CloudProfile {
  readonly concurrency: number;
  readonly coldStartMs: number;
  /** Draws the next delay of a hop. */
  delayMs(hop: Hop): number;
}

export function cloudProfile(name: CloudProfileName, seed: number): CloudProfile {
  const { concurrency, newAccountConcurrency } = QUOTAS.lambda;
  if (name === 'instant') return { concurrency, coldStartMs: 0, delayMs: () => 0 };
  const random = seededRandom(seed);
  return {
    concurrency: name === 'aws' ? concurrency : newAccountConcurrency,
    coldStartMs: COLD_START_MS,
    delayMs(hop) {
      const { p50Ms, p99Ms } = HOPS[hop];
      return p50Ms * (p99Ms / p50Ms) ** (standardNormal(random) / NORMAL_P99);
    },
  };
}

/** The Box-Muller transform. */
function standardNormal(random: () => number): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Uniform in [0, 1): a counter passed through MurmurHash3's finalizer. */
function seededRandom(seed: number): () => number {
  let counter = seed | 0;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
