import { STANDS_MS } from '../rules/measures.ts';
import type { Fight } from '../rules/state.ts';

// The master decides a fight in one frame. Each screen then plays it out by the room's time.

/** Longer than a slow round trip, so that nobody misses the first round. */
const FACE_OFF_MS = 1500;
const ROUND_MS = 2400;
/** The share of a round after which its blows land. */
export const STRIKE = 0.4;

export interface Telling {
  /** From 0. None before the first, or after the last. */
  readonly round: number | undefined;
  /** How much of that round has gone, from 0 to 1. */
  readonly share: number;
  /** How many rounds' blows have landed. */
  readonly struck: number;
  readonly isTold: boolean;
}

export function tellingOf({ stage, untilMs, challenger }: Fight, nowMs: number): Telling {
  const rounds = (nowMs - (untilMs - STANDS_MS.shown) - FACE_OFF_MS) / ROUND_MS;
  if (stage !== 'shown' || rounds < 0)
    return { round: undefined, share: 0, struck: 0, isTold: false };
  const fought = challenger.life.length - 1;
  if (rounds >= fought) return { round: undefined, share: 0, struck: fought, isTold: true };
  const [round, share] = [Math.floor(rounds), rounds % 1];
  return { round, share, struck: round + Number(share >= STRIKE), isTold: false };
}
