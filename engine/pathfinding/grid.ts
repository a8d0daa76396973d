/** The four moves on a grid, clockwise. */
export const Direction = { up: 0, right: 1, down: 2, left: 3 } as const;

export const DIRECTIONS: readonly number[] = [0, 1, 2, 3];

/** What {@link Grid.neighbor} gives where a move is blocked. */
export const NO_CELL = -1;

export function opposite(direction: number): number {
  return direction ^ 2;
}

/** How far a move goes to the right: -1, 0 or 1. */
export function stepX(direction: number): number {
  return direction & 1 ? 2 - direction : 0;
}

/** How far a move goes down: -1, 0 or 1. */
export function stepY(direction: number): number {
  return direction & 1 ? 0 : direction - 1;
}

export interface GridShape {
  readonly width: number;
  readonly height: number;
  /** Whether open cells on opposite edges are joined by a tunnel. */
  readonly wraps: boolean;
}

/** Which cells can be walked on. Cell `y * width + x` is the one at column x of row y. */
export class Grid implements GridShape {
  readonly width: number;
  readonly height: number;
  readonly wraps: boolean;
  readonly cellCount: number;
  /** For each cell, a bit for each open direction, and four more for those that wrap. */
  readonly #exits: Uint8Array;
  readonly #open: Uint8Array;
  /** What a move adds to a cell: four plain moves, then the four that wrap. */
  readonly #strides: Int32Array;

  constructor({ width, height, wraps }: GridShape, isOpen: (cell: number) => boolean) {
    this.width = width;
    this.height = height;
    this.wraps = wraps;
    this.cellCount = width * height;
    const lastRow = this.cellCount - width;
    this.#strides = Int32Array.of(-width, 1, width, -1, lastRow, 1 - width, -lastRow, width - 1);
    this.#open = new Uint8Array(this.cellCount).map((_, cell) => (isOpen(cell) ? 1 : 0));
    this.#exits = this.#open.map((open, cell) => (open ? this.#exitsOf(cell) : 0));
  }

  isOpen(cell: number): boolean {
    return this.#open[cell] === 1;
  }

  x(cell: number): number {
    return cell % this.width;
  }

  y(cell: number): number {
    return (cell / this.width) | 0;
  }

  /** The cell that a move leads to, or {@link NO_CELL}. */
  neighbor(cell: number, direction: number): number {
    const exits = (this.#exits[cell] ?? 0) >> direction;
    if ((exits & 1) === 0) return NO_CELL;
    return cell + (this.#strides[exits & 16 ? direction + 4 : direction] ?? 0);
  }

  /** The directions that are open from a cell. */
  exits(cell: number): number[] {
    return DIRECTIONS.filter((direction) => this.neighbor(cell, direction) !== NO_CELL);
  }

  /** The fewest moves that could join two cells if there were no walls. */
  leastMoves(from: number, to: number): number {
    const across = Math.abs(this.x(from) - this.x(to));
    const down = Math.abs(this.y(from) - this.y(to));
    if (!this.wraps) return across + down;
    return Math.min(across, this.width - across) + Math.min(down, this.height - down);
  }

  /** The moves from `source` to every cell; -1 where there is no way. */
  distancesFrom(source: number): Int32Array {
    const distances = new Int32Array(this.cellCount).fill(-1);
    this.flood(source, distances);
    return distances;
  }

  /** Fills in the distances of the cells that `source` reaches and are still -1. Counts them. */
  flood(source: number, distances: Int32Array): number {
    const queue = [source];
    distances[source] = 0;
    for (const cell of queue) {
      for (let direction = 0; direction < 4; direction++) {
        const next = this.neighbor(cell, direction);
        if (next === NO_CELL || distances[next] !== -1) continue;
        distances[next] = (distances[cell] ?? 0) + 1;
        queue.push(next);
      }
    }
    return queue.length;
  }

  #exitsOf(cell: number): number {
    let exits = 0;
    for (let direction = 0; direction < 4; direction++) {
      const x = this.x(cell) + stepX(direction);
      const y = this.y(cell) + stepY(direction);
      const isOutside = x < 0 || y < 0 || x >= this.width || y >= this.height;
      const next = cell + (this.#strides[isOutside ? direction + 4 : direction] ?? 0);
      if ((isOutside && !this.wraps) || next === cell || !this.isOpen(next)) continue;
      exits |= (isOutside ? 17 : 1) << direction;
    }
    return exits;
  }
}
