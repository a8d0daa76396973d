import { NO_CELL, opposite, type Grid } from './grid.ts';
import { MinHeap } from './min-heap.ts';
import { Regions } from './regions.ts';

/** How an {@link AStar} moves, in all of its searches. */
export interface AStarOptions {
  /** Whether it may move diagonally, at √2 times the cost and cutting no corner. */
  readonly diagonals?: boolean;
  /** What it costs to enter each cell: above 0 on every open one. 1 unless given. */
  readonly costs?: ArrayLike<number>;
}

/** Limits on one search of an {@link AStar}. */
export interface SearchOptions {
  /** A direction that the first move may not take, such as straight back. */
  readonly notFirst?: number;
  /** Gives up on a path that costs more, which bounds the search. */
  readonly maxLength?: number;
}

/**
 * Cheapest paths by plain A*: with diagonals, costs or limits. Without them, `Pathfinder` is far
 * faster. Keep one for each grid: it reuses its memory between searches.
 */
export class AStar {
  readonly #grid: Grid;
  readonly #regions: Regions;
  readonly #directionCount: number;
  readonly #costs: ArrayLike<number> | undefined;
  readonly #leastCost: number;
  readonly #frontier = new MinHeap();
  readonly #lengths: Float64Array;
  readonly #arrivedBy: Uint8Array;
  /** A cell's entries count only if it bears this search's stamp, so nothing is ever cleared. */
  readonly #stamps: Uint32Array;
  /** Even. A cell that has been expanded bears the odd number after it. */
  #stamp = 0;

  /** Throws a `RangeError` if an open cell has no finite cost above 0. */
  constructor(grid: Grid, { diagonals = false, costs }: AStarOptions = {}) {
    this.#grid = grid;
    this.#leastCost = costs === undefined ? 1 : leastCostOf(grid, costs);
    this.#regions = new Regions(grid);
    this.#directionCount = diagonals ? 8 : 4;
    this.#costs = costs;
    this.#lengths = new Float64Array(grid.cellCount);
    this.#arrivedBy = new Uint8Array(grid.cellCount);
    this.#stamps = new Uint32Array(grid.cellCount);
  }

  /** The directions of a cheapest path, or `undefined` if there is none. */
  findPath(from: number, to: number, options?: SearchOptions): number[] | undefined {
    if (this.findLength(from, to, options) === undefined) return undefined;
    const path: number[] = [];
    for (let cell = to; cell !== from;) {
      const direction = this.#arrivedBy[cell] ?? 0;
      path.push(direction);
      cell = this.#neighbor(cell, opposite(direction));
    }
    return path.reverse();
  }

  /** What a cheapest path costs, or `undefined` if there is none. */
  findLength(from: number, to: number, options: SearchOptions = {}): number | undefined {
    if (!this.#regions.areJoined(from, to)) return undefined;
    this.#begin(from);
    for (let cell = this.#frontier.pop(); cell !== undefined; cell = this.#frontier.pop()) {
      if (cell === to) return this.#lengths[to];
      if (this.#stamps[cell] !== this.#stamp) continue;
      this.#stamps[cell] = this.#stamp + 1;
      this.#expand(cell, to, cell === from ? options.notFirst : undefined, options.maxLength);
    }
    return undefined;
  }

  #begin(from: number): void {
    this.#stamp += 2;
    if (this.#stamp === 2 ** 32) {
      this.#stamps.fill(0);
      this.#stamp = 2;
    }
    this.#stamps[from] = this.#stamp;
    this.#lengths[from] = 0;
    this.#frontier.clear();
    this.#frontier.push(from, 0);
  }

  #expand(cell: number, to: number, barred: number | undefined, maxLength = Infinity): void {
    for (let direction = 0; direction < this.#directionCount; direction++) {
      const next = direction === barred ? NO_CELL : this.#neighbor(cell, direction);
      if (next === NO_CELL || this.#stamps[next] === this.#stamp + 1) continue;
      const stride = direction < 4 ? 1 : Math.SQRT2;
      const length = (this.#lengths[cell] ?? 0) + stride * (this.#costs?.[next] ?? 1);
      if (this.#stamps[next] === this.#stamp && (this.#lengths[next] ?? 0) <= length) continue;
      const estimate = length + this.#leastLength(next, to);
      if (estimate > maxLength) continue;
      this.#stamps[next] = this.#stamp;
      this.#lengths[next] = length;
      this.#arrivedBy[next] = direction;
      this.#frontier.push(next, estimate);
    }
  }

  #neighbor(cell: number, direction: number): number {
    const grid = this.#grid;
    return direction < 4 ? grid.neighbor(cell, direction) : grid.diagonalNeighbor(cell, direction);
  }

  #leastLength(from: number, to: number): number {
    const [across, down] = [this.#grid.columnsBetween(from, to), this.#grid.rowsBetween(from, to)];
    const saved = this.#directionCount === 8 ? (2 - Math.SQRT2) * Math.min(across, down) : 0;
    return (across + down - saved) * this.#leastCost;
  }
}

function leastCostOf(grid: Grid, costs: ArrayLike<number>): number {
  let least = Infinity;
  for (let cell = 0; cell < grid.cellCount; cell++) {
    if (!grid.isOpen(cell)) continue;
    const cost = costs[cell];
    if (cost === undefined || !Number.isFinite(cost) || cost <= 0) {
      throw new RangeError(
        `Cell ${cell} costs ${cost}. Give each open cell a finite cost above 0.`,
      );
    }
    least = Math.min(least, cost);
  }
  return least;
}
