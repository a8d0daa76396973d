import type { CounterName, Span } from '../../store/counters.ts';
import { hashOf } from '../../store/secrets.ts';
import { ApiError } from '../http/api-error.ts';
import type { Platform } from '../platform.ts';

type Allowance = readonly [name: CounterName, limit: number, span: Span];

const WAITS = { minute: 'in a minute', hour: 'within the hour', day: 'tomorrow' } as const;

/** Takes one of each allowance in turn, so a try that one refuses costs the later ones nothing. */
export async function takeTry(
  { store, clock }: Platform,
  ...allowances: Allowance[]
): Promise<void> {
  for (const [name, limit, span] of allowances) {
    if (await store.counters.take(name, limit, clock.now(), span)) continue;
    throw new ApiError(429, 'too-many-tries', `Too many tries. Try again ${WAITS[span]}.`);
  }
}

/** Enough for a school behind one address. */
export function addressAllowance(address: string): Allowance {
  return [`tries#address#${address}`, 300, 'hour'];
}

/**
 * Counts a guess before it is checked, whether or not its login exists. One address cannot use up
 * a login's allowance, and that starts again each minute, so no lock outlasts the guessing. Each
 * secret is counted apart: guesses at a password hold up neither recovery nor a signed-in owner.
 */
export function takeGuess(
  platform: Platform,
  secret: 'sign-in' | 'recovery' | 'confirmation',
  login: string,
  address: string,
): Promise<void> {
  const target: CounterName = `${secret}#${hashOf(login)}`;
  return takeTry(
    platform,
    addressAllowance(address),
    [`${target}#${address}`, 5, 'minute'],
    [`${target}#${address}`, 20, 'hour'],
    [target, 15, 'minute'],
  );
}
