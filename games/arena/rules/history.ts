import type { Vec } from 'ghostloop';
import type { Grid } from 'ghostloop/pathfinding';
import { FORGIVEN_FRAMES, HISTORY_FRAMES, MOVES } from './measures.ts';
import { walk } from './movement.ts';
import type { Fighter } from './state.ts';

// A fighter's history is an old position and the moves since: 8 bytes, where positions take 38.
const DIGITS = [1];
for (let ago = 0; ago < HISTORY_FRAMES; ago++) DIGITS.push(digit(ago) * MOVES);

function digit(framesAgo: number): number {
  return DIGITS[framesAgo] ?? 1;
}

function moveAgo({ trail }: Fighter, framesAgo: number): number {
  return Math.floor(trail / digit(framesAgo)) % MOVES;
}

/** Makes this frame's move, and remembers it. */
export function stride(grid: Grid, fighter: Fighter): void {
  walk(grid, fighter, fighter.kind, fighter.move);
  walk(grid, fighter.past, fighter.kind, moveAgo(fighter, HISTORY_FRAMES));
  fighter.trail = (fighter.trail % digit(HISTORY_FRAMES)) * MOVES + fighter.move;
}

export function placeAgo(grid: Grid, fighter: Fighter, framesAgo: number): Vec {
  const at = { ...fighter.past };
  for (let ago = HISTORY_FRAMES; ago >= framesAgo; ago--) {
    walk(grid, at, fighter.kind, moveAgo(fighter, ago));
  }
  return at;
}

/**
 * Where a screen drew the fighter `framesAgo`, from a view that was then `viewAge` frames old: the
 * phone carries each figure on along the move that it last heard of, and so does this.
 */
export function placeAsSeen(grid: Grid, fighter: Fighter, viewAge: number, framesAgo = 0): Vec {
  const viewAgo = Math.min(HISTORY_FRAMES, framesAgo + viewAge);
  const at = placeAgo(grid, fighter, viewAgo);
  const move = moveAgo(fighter, viewAgo);
  for (let ago = viewAgo; ago > framesAgo; ago--) walk(grid, at, fighter.kind, move);
  return at;
}

/** Changes course. A late change is made where it was meant, and the frames since are walked again. */
export function steer(grid: Grid, fighter: Fighter, move: number, lateFrames: number): void {
  fighter.move = move;
  if (lateFrames === 0) return;
  for (let ago = 0; ago < Math.min(lateFrames, FORGIVEN_FRAMES); ago++) {
    fighter.trail += (move - moveAgo(fighter, ago)) * digit(ago);
  }
  Object.assign(fighter, placeAgo(grid, fighter, 0));
}
