import { gap, larger } from './branchless.ts';
import type { FlowField } from './flow-field.ts';
import type { Grid } from './grid.ts';

/** Distances stop here. That only weakens a bound, and never makes it wrong. */
const FARTHEST = 0xffff;

/** A smaller region is searched in no time without landmarks. */
const LEAST_CELLS = 32;

/**
 * Each cell's distance to a few far-flung cells. Two cells are at least as far apart as their
 * distances to any one of those differ, a bound that knows about walls.
 */
export class Landmarks {
  readonly #moves: Uint16Array;
  /** For each cell, the moves to its nearest landmark. */
  readonly #nearest: Uint16Array;
  readonly #count: number;
  #goalAt = 0;

  constructor(grid: Grid, count: 4 | 12) {
    this.#count = count;
    this.#moves = new Uint16Array(grid.cellCount * count);
    this.#nearest = new Uint16Array(grid.cellCount).fill(FARTHEST);
  }

  /** Gives landmarks to the region that `field` is spread over. Its target is the first of them. */
  place(field: FlowField): void {
    if (field.cells.length < LEAST_CELLS) return;
    let next = this.#record(field, 0);
    for (let slot = 1; slot < this.#count; slot++) next = this.#record(field.spread(next), slot);
  }

  aimAt(goal: number): void {
    this.#goalAt = goal * this.#count;
  }

  /** A lower bound on the moves from `cell` to the goal. */
  leastMoves(cell: number): number {
    const at = cell * this.#count;
    let least = 0;
    for (let slot = 0; slot < this.#count; slot += 4) {
      least = larger(least, boundOfFour(this.#moves, at + slot, this.#goalAt + slot));
    }
    return least;
  }

  /** Returns the cell that is farthest from every landmark so far, which makes the best next one. */
  #record(field: FlowField, slot: number): number {
    const nearest = this.#nearest;
    const { cells } = field;
    let [farthest, mostMoves] = [0, -1];
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index] ?? 0;
      const moves = Math.min(field.movesFrom(cell), FARTHEST);
      const nearestMoves = Math.min(nearest[cell] ?? 0, moves);
      this.#moves[cell * this.#count + slot] = moves;
      nearest[cell] = nearestMoves;
      if (nearestMoves <= mostMoves) continue;
      farthest = cell;
      mostMoves = nearestMoves;
    }
    return farthest;
  }
}

function boundOfFour(moves: Uint16Array, at: number, goalAt: number): number {
  return larger(
    larger(
      gap(moves[at] ?? 0, moves[goalAt] ?? 0),
      gap(moves[at + 1] ?? 0, moves[goalAt + 1] ?? 0),
    ),
    larger(
      gap(moves[at + 2] ?? 0, moves[goalAt + 2] ?? 0),
      gap(moves[at + 3] ?? 0, moves[goalAt + 3] ?? 0),
    ),
  );
}
