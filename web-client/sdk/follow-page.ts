import type { Match } from './match.ts';

/**
 * Ties a match to the page until `signal` aborts, which keeps the seat. A player who cannot see the
 * game should not be in play, nor be paid for; one who is back should not wait out a back-off.
 */
export function followPage(match: Match, signal: AbortSignal): void {
  const follow = (): void => (document.hidden || signal.aborted ? match.suspend() : match.resume());
  document.addEventListener('visibilitychange', follow, { signal });
  addEventListener('online', () => match.reconnect(), { signal });
  signal.addEventListener('abort', follow);
  follow();
}
