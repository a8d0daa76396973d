import { Direction, opposite, type Grid } from './grid.ts';

const SIDEWAYS = (1 << Direction.left) | (1 << Direction.right);

/** Jumps are stored in 16 bits. */
const MAX_SIDE_CELLS = 2 ** 15 - 1;

/**
 * Among equally short paths, only those are searched that go sideways as early as they can. Such a
 * path may leave a row anywhere, but leaves a column only just past a wall's end or at a tunnel. A
 * *jump point* is a cell where that gives it a choice, and the cells between need no visit.
 */
export class JumpTable {
  readonly #grid: Grid;
  readonly #strides: readonly number[];
  readonly #jumps: Int16Array;

  constructor(grid: Grid) {
    if (Math.max(grid.width, grid.height) > MAX_SIDE_CELLS) {
      throw new RangeError(`A side has over ${MAX_SIDE_CELLS} cells. Use AStar on this grid.`);
    }
    this.#grid = grid;
    this.#strides = [-grid.width, 1, grid.width, -1];
    this.#jumps = new Int16Array(grid.cellCount * 4);
    // Columns first: a row's jump points are the cells from which a column has one.
    for (const direction of [Direction.up, Direction.down, Direction.left, Direction.right]) {
      this.#sweep(direction);
    }
  }

  /** The moves to the next jump point; or if a wall comes first, the moves that fit, negated. */
  jump(cell: number, direction: number): number {
    return this.#jumps[cell * 4 + direction] ?? 0;
  }

  /** A bit for each direction in which a path that came by `direction` may go on from `cell`. */
  onward(cell: number, direction: number): number {
    if (direction & 1) return 15 ^ (1 << opposite(direction));
    const grid = this.#grid;
    const before = cell - (this.#strides[direction] ?? 0);
    return (1 << direction) | (plainExits(grid, cell) & ~plainExits(grid, before) & SIDEWAYS);
  }

  /** Visits each cell after the neighbour that it jumps towards. */
  #sweep(direction: number): void {
    const grid = this.#grid;
    const stride = this.#strides[direction] ?? 0;
    for (let index = 0; index < grid.cellCount; index++) {
      const cell = stride < 0 ? index : grid.cellCount - 1 - index;
      if (((plainExits(grid, cell) >> direction) & 1) === 0) continue;
      const beyond = this.jump(cell + stride, direction);
      const passing = beyond > 0 ? beyond + 1 : beyond - 1;
      this.#jumps[cell * 4 + direction] = this.#isJumpPoint(cell + stride, direction) ? 1 : passing;
    }
  }

  #isJumpPoint(cell: number, direction: number): boolean {
    if (this.#grid.exitBits(cell) > 15) return true;
    if ((direction & 1) === 0) return (this.onward(cell, direction) & SIDEWAYS) !== 0;
    return this.jump(cell, Direction.up) > 0 || this.jump(cell, Direction.down) > 0;
  }
}

function plainExits(grid: Grid, cell: number): number {
  const bits = grid.exitBits(cell);
  return bits & ~(bits >> 4) & 15;
}
