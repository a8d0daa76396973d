import { DIRECTIONS, type Grid } from 'ghostloop/pathfinding';
import { moveAt, NO_MOVES, withoutFirst } from '../rules/moves.ts';
import type { Hunter } from '../rules/pack.ts';
import { TILE } from '../rules/state.ts';
import type { Vicinity } from './vicinity.ts';

/** The end of a hunter's way through a vicinity. Ways that part late share their beginning. */
export interface Track {
  /** `NO_SPOT` outside the vicinity. */
  readonly spot: number;
  readonly heading: number;
  /** When the hunter gets there. Frame 0 is now. */
  readonly frame: number;
  readonly before: Track | undefined;
}

/** A hunter's fixed moves. */
export function trackOf(vicinity: Vicinity, haunt: Grid, hunter: Hunter, speed: number): Track {
  let { cell } = hunter;
  const frame = -hunter.progress / speed;
  let track: Track = { spot: vicinity.spotOf(cell), heading: 0, frame, before: undefined };
  for (let moves = hunter.ahead; moves !== NO_MOVES; moves = withoutFirst(moves)) {
    const heading = moveAt(moves, 0);
    cell = haunt.neighbor(cell, heading);
    track = {
      spot: vicinity.spotOf(cell),
      heading,
      frame: track.frame + TILE / speed,
      before: track,
    };
  }
  return track;
}

/** The track with each move that the hunter may make next. */
export function branchesOf(vicinity: Vicinity, before: Track, moveFrames: number): Track[] {
  const ways = vicinity.waysOn(before.spot, before.heading);
  const frame = before.frame + moveFrames;
  const branches: Track[] = [];
  for (const heading of DIRECTIONS) {
    if ((ways & (1 << heading)) === 0) continue;
    branches.push({ spot: vicinity.neighbor(before.spot, heading), heading, frame, before });
  }
  return branches;
}
