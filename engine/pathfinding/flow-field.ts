import type { Grid } from './grid.ts';

/** What {@link FlowField.movesFrom} gives for a cell that the field has not reached. */
export const UNREACHED = -1;

/**
 * The way to one target from every cell around it, by straight moves. One spread serves any number
 * of walkers. Keep one for each grid: it reuses its memory, and costs only what it reaches.
 */
export class FlowField {
  readonly #grid: Grid;
  readonly #moves: Int32Array;
  readonly #queue: Int32Array;
  #count = 0;

  /** No cell is reached until the first `spread`. */
  constructor(grid: Grid) {
    this.#grid = grid;
    this.#moves = new Int32Array(grid.cellCount).fill(UNREACHED);
    this.#queue = new Int32Array(grid.cellCount);
  }

  /** The cells that the last spread reached, nearest first. The next spread overwrites them. */
  get cells(): Int32Array {
    return this.#queue.subarray(0, this.#count);
  }

  /** Makes `target` the field's target, for the cells within `maxMoves` of it. */
  spread(target: number, maxMoves = Infinity): this {
    this.#clear();
    if (this.#grid.isOpen(target)) this.#visit(target, 0);
    for (let index = 0; index < this.#count; index++) {
      const cell = this.#queue[index] ?? 0;
      const moves = this.movesFrom(cell) + 1;
      if (moves > maxMoves) break;
      this.#spreadFrom(cell, moves);
    }
    return this;
  }

  /** The fewest moves to the target, or {@link UNREACHED}. */
  movesFrom(cell: number): number {
    return this.#moves[cell] ?? UNREACHED;
  }

  /** The first `maxMoves` directions of a shortest path, or `undefined` if `from` is unreached. */
  pathFrom(from: number, maxMoves = Infinity): number[] | undefined {
    if (this.movesFrom(from) === UNREACHED) return undefined;
    const path: number[] = [];
    for (let cell = from; this.movesFrom(cell) > 0 && path.length < maxMoves;) {
      const direction = this.#downhill(cell);
      path.push(direction);
      cell = this.#grid.neighbor(cell, direction);
    }
    return path;
  }

  #clear(): void {
    for (let index = 0; index < this.#count; index++)
      this.#moves[this.#queue[index] ?? 0] = UNREACHED;
    this.#count = 0;
  }

  #spreadFrom(cell: number, moves: number): void {
    const grid = this.#grid;
    const exits = grid.exitBits(cell);
    if (exits > 15) {
      for (const direction of grid.exits(cell)) this.#visit(grid.neighbor(cell, direction), moves);
      return;
    }
    if (exits & 1) this.#visit(cell - grid.width, moves);
    if (exits & 2) this.#visit(cell + 1, moves);
    if (exits & 4) this.#visit(cell + grid.width, moves);
    if (exits & 8) this.#visit(cell - 1, moves);
  }

  #visit(cell: number, moves: number): void {
    if (this.#moves[cell] !== UNREACHED) return;
    this.#moves[cell] = moves;
    this.#queue[this.#count++] = cell;
  }

  /** Equal ways are taken by turns, so that a crowd fans out rather than files along a wall. */
  #downhill(cell: number): number {
    const moves = this.movesFrom(cell);
    let direction = (cell + moves) & 3;
    while (this.movesFrom(this.#grid.neighbor(cell, direction)) !== moves - 1) {
      direction = (direction + 1) & 3;
    }
    return direction;
  }
}
