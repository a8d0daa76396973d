import { Angle } from 'ghostloop';

export const FRAME_RATE = 20;
export const MAX_SEATS = 1024;

/** Units of position to a tile. The middle of the first cell is at (32, 32). */
export const TILE = 64;
export const MAX_POSITION = 2048 * TILE - 1;

/** Walls stop a fighter as a square with this half side, so it fits a gap of one tile. */
export const BODY_RADIUS = 20;
export const SIGHT = 8 * TILE;

/** How far back a shot can be judged: 400 ms. */
export const HISTORY_FRAMES = 8;

/** A command that is later than this is taken as if it were only this late. */
export const FORGIVEN_FRAMES = 3;

/** A bot thinks this often, and its commands apply as it next does. */
export const BOT_DELAY_FRAMES = 2;

export const FATAL_WOUNDS = 3;
export const GONE_FRAMES = 3 * FRAME_RATE;
export const FADE_FRAMES = 8;
export const POWER_FRAMES = 10 * FRAME_RATE;

export const STILL = 0;
export const LAST_MOVE = 8;
export const MOVES = LAST_MOVE + 1;
export const AIMS = 64;

/** The nearest move to an `Angle`: 1 is right, and the rest follow clockwise. */
export function moveAlong(angle: number): number {
  return 1 + (Math.round((Angle.wrap(angle) * LAST_MOVE) / Angle.TURN) % LAST_MOVE);
}

/** Not for `STILL`. */
export function angleOfMove(move: number): number {
  return ((move - 1) * Angle.TURN) / LAST_MOVE;
}

/** The nearest aim to an `Angle`. */
export function aimAlong(angle: number): number {
  return Math.round((Angle.wrap(angle) * AIMS) / Angle.TURN) % AIMS;
}

export function angleOfAim(aim: number): number {
  return (aim * Angle.TURN) / AIMS;
}
