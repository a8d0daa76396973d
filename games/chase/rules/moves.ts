import { t, type Schema } from 'ghostloop';

/**
 * A short queue of directions packed into one number: two bits a move, the next move lowest, and a
 * single 1 above the last. Thousands of ghosts then cost no arrays, and few bits on the wire.
 */
export type Moves = number;

export const NO_MOVES: Moves = 1;

/** The most that 32-bit arithmetic holds. */
export const MAX_MOVES = 14;

export function movesSchema(maxCount: number): Schema<Moves> {
  return t.int({ min: NO_MOVES, max: 2 ** (2 * maxCount + 1) - 1 });
}

export function countOf(moves: Moves): number {
  return (31 - Math.clz32(moves)) >> 1;
}

export function moveAt(moves: Moves, index: number): number {
  return (moves >> (2 * index)) & 3;
}

export function withoutFirst(moves: Moves): Moves {
  return moves >> 2;
}

export function withLast(moves: Moves, direction: number): Moves {
  // The direction takes the marker's place, and the marker moves up.
  return moves + ((3 + direction) << (2 * countOf(moves)));
}

/** Packs the start of a path. */
export function packMoves(path: readonly number[]): Moves {
  return path
    .slice(0, MAX_MOVES)
    .reduce((moves, direction) => withLast(moves, direction), NO_MOVES);
}
