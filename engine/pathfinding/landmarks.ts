import { gap, larger } from './branchless.ts';
import type { FlowField } from './flow-field.ts';
import type { Grid } from './grid.ts';
import type { Region } from './regions.ts';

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
  readonly #count: number;
  #goalAt = 0;

  constructor(grid: Grid, regions: readonly Region[], field: FlowField, count: 4 | 12) {
    this.#count = count;
    this.#moves = new Uint16Array(grid.cellCount * count);
    const nearest = new Uint16Array(grid.cellCount).fill(FARTHEST);
    for (const { cell, cellCount } of regions) {
      if (cellCount < LEAST_CELLS) continue;
      let landmark = cell;
      for (let slot = 0; slot < count; slot++) {
        landmark = this.#record(field.spread(landmark), slot, nearest);
      }
    }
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
  #record(field: FlowField, slot: number, nearest: Uint16Array): number {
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
