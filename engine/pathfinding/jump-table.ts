import { Direction, type Grid } from './grid.ts';

const SIDEWAYS = (1 << Direction.left) | (1 << Direction.right);

/** Jumps are stored in 16 bits. */
const MAX_SIDE_CELLS = 2 ** 15 - 1;

/**
 * Among equally short paths, only those are searched that go sideways as early as they can. Such a
 * path may leave a row anywhere, but leaves a column only just past a wall's end or at a tunnel. A
 * *jump point* is a cell where that gives it a choice, and the cells between need no visit.
 */
export class JumpTable {
  /**
   * At `cell * 4 + direction`, the moves to the next jump point; or if a wall comes first, the
   * moves that fit, negated.
   */
  readonly lengths: Int16Array;
  /** A bit for each way on from a cell that a path came up to; four bits higher, came down to. */
  readonly columnWays: Uint8Array;
  /** The jump points in columns: about one for each corner of a wall. */
  readonly cornerCount: number;
  readonly #grid: Grid;

  constructor(grid: Grid) {
    if (Math.max(grid.width, grid.height) > MAX_SIDE_CELLS) {
      throw new RangeError(`A side has over ${MAX_SIDE_CELLS} cells. Use AStar on this grid.`);
    }
    this.#grid = grid;
    this.lengths = new Int16Array(grid.cellCount * 4);
    this.columnWays = new Uint8Array(grid.cellCount);
    // Columns first: a row's jump points are the cells from which a column has one.
    this.cornerCount =
      this.#sweep(Direction.up, -grid.width) + this.#sweep(Direction.down, grid.width);
    this.#sweep(Direction.left, -1);
    this.#sweep(Direction.right, 1);
  }

  /** Visits each cell after the neighbour that it jumps towards. Counts the jump points. */
  #sweep(direction: number, stride: number): number {
    const { lengths } = this;
    const grid = this.#grid;
    let count = 0;
    for (let index = 0; index < grid.cellCount; index++) {
      const cell = stride < 0 ? index : grid.cellCount - 1 - index;
      if (((plainExits(grid, cell) >> direction) & 1) === 0) continue;
      const next = cell + stride;
      const hasChoice =
        direction & 1 ? this.#leadsOn(next) : this.#noteTurns(cell, next, direction);
      const isJumpPoint = hasChoice || grid.exitBits(next) > 15;
      const beyond = lengths[next * 4 + direction] ?? 0;
      lengths[cell * 4 + direction] = isJumpPoint ? 1 : beyond + (beyond > 0 ? 1 : -1);
      if (isJumpPoint) count++;
    }
    return count;
  }

  #leadsOn(cell: number): boolean {
    const { lengths } = this;
    return (
      (lengths[cell * 4 + Direction.up] ?? 0) > 0 || (lengths[cell * 4 + Direction.down] ?? 0) > 0
    );
  }

  /** Returns whether a path along a column may turn at `cell`. */
  #noteTurns(before: number, cell: number, direction: number): boolean {
    const turns = plainExits(this.#grid, cell) & ~plainExits(this.#grid, before) & SIDEWAYS;
    const ways = (turns | (1 << direction)) << (2 * direction);
    this.columnWays[cell] = (this.columnWays[cell] ?? 0) | ways;
    return turns !== 0;
  }
}

function plainExits(grid: Grid, cell: number): number {
  const bits = grid.exitBits(cell);
  return bits & ~(bits >> 4) & 15;
}
