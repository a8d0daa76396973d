import { Vec } from 'ghostloop';
import type { Grid } from 'ghostloop/pathfinding';
import { isOpenAt, tileOf } from './floor.ts';
import { angleOfMove, BODY_RADIUS, MOVES, STILL, TILE } from './measures.ts';
import type { Kind } from './state.ts';

/** In units a frame. A player outruns every bot. */
export const TOP_SPEED = 12;

const STRIDES: Record<Kind, readonly Vec[]> = {
  player: stridesAt(TOP_SPEED),
  brawler: stridesAt(10),
  sniper: stridesAt(7),
  dancer: stridesAt(10),
  scavenger: stridesAt(11),
};

const NO_STRIDE = { x: 0, y: 0 };

function stridesAt(speed: number): Vec[] {
  return Array.from({ length: MOVES }, (_, move) =>
    Vec.fromAngle(angleOfMove(move), move === STILL ? 0 : speed),
  );
}

/** How far a move goes in a frame, where no wall is in the way. */
export function strideOf(kind: Kind, move: number): Readonly<Vec> {
  return STRIDES[kind][move] ?? NO_STRIDE;
}

/**
 * One frame's move, in place: the only movement there is, for master, phone and history alike.
 * It slides along walls, and a straight move that only clips a corner is eased round it.
 */
export function walk(grid: Grid, at: Vec, kind: Kind, move: number): void {
  if (move === STILL) return;
  const { x, y } = strideOf(kind, move);
  const isHeldAcross = x !== 0 && !slideAcross(grid, at, x);
  const isHeldDown = y !== 0 && !slideDown(grid, at, y);
  if (isHeldAcross && y === 0 && isOpenAt(grid, at.x + Math.sign(x) * TILE, at.y)) {
    at.y = easedIntoLane(at.y, Math.abs(x));
  } else if (isHeldDown && x === 0 && isOpenAt(grid, at.x, at.y + Math.sign(y) * TILE)) {
    at.x = easedIntoLane(at.x, Math.abs(y));
  }
}

/** False if a wall cut the move short. */
function slideAcross(grid: Grid, at: Vec, by: number): boolean {
  const front = at.x + by + Math.sign(by) * BODY_RADIUS;
  const isFree =
    isOpenAt(grid, front, at.y - BODY_RADIUS) && isOpenAt(grid, front, at.y + BODY_RADIUS);
  at.x = isFree ? at.x + by : flush(at.x, by);
  return isFree;
}

function slideDown(grid: Grid, at: Vec, by: number): boolean {
  const front = at.y + by + Math.sign(by) * BODY_RADIUS;
  const isFree =
    isOpenAt(grid, at.x - BODY_RADIUS, front) && isOpenAt(grid, at.x + BODY_RADIUS, front);
  at.y = isFree ? at.y + by : flush(at.y, by);
  return isFree;
}

/** As far that way as a body goes without leaving its tile. */
function flush(position: number, towards: number): number {
  return tileOf(position) * TILE + (towards > 0 ? TILE - 1 - BODY_RADIUS : BODY_RADIUS);
}

function easedIntoLane(position: number, speed: number): number {
  const inLane = Math.max(flush(position, -1), Math.min(flush(position, 1), position));
  return position + Math.max(-speed, Math.min(speed, inLane - position));
}
