import type { Match } from '../match.ts';

/** A round trip includes the cloud's own hops and the wait for a frame: about 100 ms at best. */
const GOOD_MS = 250;
const FAIR_MS = 450;

/** How well a match's link is doing. */
export interface LinkQuality {
  /** `poor` also while a view is overdue; `lost` while there is no connection. */
  readonly grade: 'good' | 'fair' | 'poor' | 'lost';
  /** From giving a command to hearing of it, in whole milliseconds. */
  readonly roundTripMs: number;
}

/** How well a match's link is doing now. A finished match keeps its last grade. */
export function linkQualityOf(match: Pick<Match, 'status' | 'statistics'>): LinkQuality {
  const { status } = match;
  const roundTripMs = Math.round(match.statistics.roundTripMs);
  const isFinished = status.name === 'ended' && status.code === 'finished';
  if (status.name === 'waiting') return { grade: 'poor', roundTripMs };
  if (status.name !== 'playing' && !isFinished) return { grade: 'lost', roundTripMs };
  if (roundTripMs <= GOOD_MS) return { grade: 'good', roundTripMs };
  return { grade: roundTripMs <= FAIR_MS ? 'fair' : 'poor', roundTripMs };
}
