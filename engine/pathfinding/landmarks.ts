import type { FlowField } from './flow-field.ts';
import type { Grid } from './grid.ts';
import type { Region } from './regions.ts';

/** Eight 16-bit distances a cell are read from one cache line. */
const LANDMARKS = 8;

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
  readonly #goal = new Int32Array(LANDMARKS);

  constructor(grid: Grid, regions: readonly Region[], field: FlowField) {
    this.#moves = new Uint16Array(grid.cellCount * LANDMARKS);
    const nearest = new Uint16Array(grid.cellCount).fill(FARTHEST);
    for (const { cell, cellCount } of regions) {
      if (cellCount < LEAST_CELLS) continue;
      let landmark = cell;
      for (let slot = 0; slot < LANDMARKS; slot++) {
        landmark = this.#record(field.spread(landmark), slot, nearest);
      }
    }
  }

  aimAt(goal: number): void {
    for (let slot = 0; slot < LANDMARKS; slot++) {
      this.#goal[slot] = this.#moves[goal * LANDMARKS + slot] ?? 0;
    }
  }

  /** A lower bound on the moves from `cell` to the goal, and no less than `known`. */
  leastMoves(cell: number, known: number): number {
    const [moves, goal] = [this.#moves, this.#goal];
    let least = known;
    for (let slot = 0; slot < LANDMARKS; slot++) {
      const gap = (moves[cell * LANDMARKS + slot] ?? 0) - (goal[slot] ?? 0);
      least = Math.max(least, Math.abs(gap));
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
      this.#moves[cell * LANDMARKS + slot] = moves;
      nearest[cell] = nearestMoves;
      if (nearestMoves <= mostMoves) continue;
      farthest = cell;
      mostMoves = nearestMoves;
    }
    return farthest;
  }
}
