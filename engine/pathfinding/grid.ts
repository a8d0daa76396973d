/** The four straight moves clockwise, and then the four diagonal ones. */
export const Direction = {
  /** To the row before. */
  up: 0,
  /** To the next column. */
  right: 1,
  /** To the next row. */
  down: 2,
  /** To the column before. */
  left: 3,
  /** Up and right at once. */
  upRight: 4,
  /** Down and right at once. */
  downRight: 5,
  /** Down and left at once. */
  downLeft: 6,
  /** Up and left at once. */
  upLeft: 7,
} as const;

/** The straight moves. */
export const DIRECTIONS: readonly number[] = [0, 1, 2, 3];

// For each direction from the right, a digit that is one more than its step.
const STEPS_X = 0x00220121;
const STEPS_Y = 0x02201210;

/** What {@link Grid.neighbor} gives where a move is blocked. */
export const NO_CELL = -1;

/** The direction that undoes a move, straight or diagonal. */
export function opposite(direction: number): number {
  return direction ^ 2;
}

/** How far a move goes to the right: -1, 0 or 1. */
export function stepX(direction: number): number {
  return ((STEPS_X >> (4 * direction)) & 3) - 1;
}

/** How far a move goes down: -1, 0 or 1. */
export function stepY(direction: number): number {
  return ((STEPS_Y >> (4 * direction)) & 3) - 1;
}

/** A grid's size and edges. A `GridMap` is one. */
export interface GridShape {
  /** In cells. */
  readonly width: number;
  /** In cells. */
  readonly height: number;
  /** Whether open cells on opposite edges are joined by a tunnel. */
  readonly wraps: boolean;
}

/** Which cells can be walked on. Cell `y * width + x` is the one at column x of row y. */
export class Grid implements GridShape {
  /** In cells. */
  readonly width: number;
  /** In cells. */
  readonly height: number;
  /** Whether open cells on opposite edges are joined by a tunnel. */
  readonly wraps: boolean;
  /** `width * height`, walls included. */
  readonly cellCount: number;
  readonly #exits: Uint8Array;
  readonly #open: Uint8Array;
  /** What a move adds to a cell: four plain moves, then the four that wrap. */
  readonly #strides: Int32Array;

  /** Asks `isOpen` once for each cell. The grid never changes after that. */
  constructor({ width, height, wraps }: GridShape, isOpen: (cell: number) => boolean) {
    this.width = width;
    this.height = height;
    this.wraps = wraps;
    this.cellCount = width * height;
    const lastRow = this.cellCount - width;
    this.#strides = Int32Array.of(-width, 1, width, -1, lastRow, 1 - width, -lastRow, width - 1);
    this.#open = new Uint8Array(this.cellCount);
    this.#exits = new Uint8Array(this.cellCount);
    for (let cell = 0; cell < this.cellCount; cell++) if (isOpen(cell)) this.#open[cell] = 1;
    for (let y = 0; y < height; y++) this.#joinRow(y);
    if (wraps) this.#digTunnels();
  }

  /** False for a wall, and for a number that is no cell. */
  isOpen(cell: number): boolean {
    return this.#open[cell] === 1;
  }

  /** A cell's column. */
  x(cell: number): number {
    return cell % this.width;
  }

  /** A cell's row. */
  y(cell: number): number {
    return (cell / this.width) | 0;
  }

  /** The cell that a straight move leads to, or {@link NO_CELL}. */
  neighbor(cell: number, direction: number): number {
    const exits = (this.#exits[cell] ?? 0) >> direction;
    if ((exits & 1) === 0) return NO_CELL;
    return cell + (this.#strides[exits & 16 ? direction + 4 : direction] ?? 0);
  }

  /** The same for a diagonal move, which cuts no corner: both ways round must be open. */
  diagonalNeighbor(cell: number, direction: number): number {
    const [first, second] = [direction & 3, (direction + 1) & 3];
    const [one, other] = [this.neighbor(cell, first), this.neighbor(cell, second)];
    return one === NO_CELL || other === NO_CELL ? NO_CELL : this.neighbor(one, second);
  }

  /** As `exits`, with no array: bit `direction` if it is open, and four higher if it is a tunnel. */
  exitBits(cell: number): number {
    return this.#exits[cell] ?? 0;
  }

  /** The straight directions that are open from a cell. */
  exits(cell: number): number[] {
    return DIRECTIONS.filter((direction) => this.neighbor(cell, direction) !== NO_CELL);
  }

  /** The fewest straight moves that could join two cells if there were no walls. */
  leastMoves(from: number, to: number): number {
    return this.columnsBetween(from, to) + this.rowsBetween(from, to);
  }

  /** How many columns apart two cells are: the short way round, if the grid wraps. */
  columnsBetween(from: number, to: number): number {
    const gap = Math.abs(this.x(from) - this.x(to));
    return this.wraps ? Math.min(gap, this.width - gap) : gap;
  }

  /** The same for rows. */
  rowsBetween(from: number, to: number): number {
    const gap = Math.abs(this.y(from) - this.y(to));
    return this.wraps ? Math.min(gap, this.height - gap) : gap;
  }

  #joinRow(y: number): void {
    const { width, height } = this;
    const open = this.#open;
    for (let x = 0, cell = y * width; x < width; x++, cell++) {
      if (open[cell] === 0) continue;
      const up = y > 0 && open[cell - width] === 1 ? 1 : 0;
      const right = x < width - 1 && open[cell + 1] === 1 ? 2 : 0;
      const down = y < height - 1 && open[cell + width] === 1 ? 4 : 0;
      const left = x > 0 && open[cell - 1] === 1 ? 8 : 0;
      this.#exits[cell] = up | right | down | left;
    }
  }

  #digTunnels(): void {
    const { width, height, cellCount } = this;
    for (let x = 0; x < width; x++) this.#dig(x, cellCount - width + x, Direction.up);
    for (let y = 0; y < height; y++) this.#dig(y * width, (y + 1) * width - 1, Direction.left);
  }

  #dig(from: number, to: number, direction: number): void {
    if (from === to || !this.isOpen(from) || !this.isOpen(to)) return;
    this.#exits[from] = this.exitBits(from) | (17 << direction);
    this.#exits[to] = this.exitBits(to) | (17 << opposite(direction));
  }
}
