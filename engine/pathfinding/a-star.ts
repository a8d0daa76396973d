import { NO_CELL, opposite, type Grid } from './grid.ts';

export interface PathOptions {
  /** A direction that the first move may not take, such as straight back. */
  readonly notFirst?: number;
}

/** Shortest paths on a grid, by A*. Keep one for each grid: it reuses its memory between searches. */
export class AStar {
  readonly #grid: Grid;
  readonly #moves: Int32Array;
  readonly #arrivedBy: Uint8Array;
  /** A cell's entries count only if it bears this search's stamp, so nothing is ever cleared. */
  readonly #stamps: Uint32Array;
  #stamp = 0;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#moves = new Int32Array(grid.cellCount);
    this.#arrivedBy = new Uint8Array(grid.cellCount);
    this.#stamps = new Uint32Array(grid.cellCount);
  }

  /** The directions of a shortest path, or `undefined` if there is none. */
  findPath(from: number, to: number, { notFirst }: PathOptions = {}): number[] | undefined {
    const grid = this.#grid;
    if (!grid.isOpen(from) || !grid.isOpen(to)) return undefined;
    this.#begin(from);
    // A move raises a path's estimate by 0, 1 or 2, so three stacks serve as the priority queue.
    // Taking the newest cell first follows one good path instead of widening over all its equals.
    let [best, next, last]: [number[], number[], number[]] = [[from], [], []];
    let estimate = grid.leastMoves(from, to);
    while (best.length + next.length + last.length > 0) {
      const cell = best.pop();
      if (cell === undefined) {
        [best, next, last] = [next, last, best];
        estimate++;
        continue;
      }
      if (cell === to) return this.#pathBetween(from, to);
      const moves = (this.#moves[cell] ?? 0) + 1;
      for (let direction = 0; direction < 4; direction++) {
        const neighbor = grid.neighbor(cell, direction);
        if (neighbor === NO_CELL || (cell === from && direction === notFirst)) continue;
        if (!this.#improves(neighbor, moves, direction)) continue;
        const rise = moves + grid.leastMoves(neighbor, to) - estimate;
        (rise === 0 ? best : rise === 1 ? next : last).push(neighbor);
      }
    }
    return undefined;
  }

  #begin(from: number): void {
    if (++this.#stamp === 2 ** 32) {
      this.#stamps.fill(0);
      this.#stamp = 1;
    }
    this.#improves(from, 0, 0);
  }

  #improves(cell: number, moves: number, direction: number): boolean {
    if (this.#stamps[cell] === this.#stamp && (this.#moves[cell] ?? 0) <= moves) return false;
    this.#stamps[cell] = this.#stamp;
    this.#moves[cell] = moves;
    this.#arrivedBy[cell] = direction;
    return true;
  }

  #pathBetween(from: number, to: number): number[] {
    const path: number[] = [];
    for (let cell = to; cell !== from;) {
      const direction = this.#arrivedBy[cell] ?? 0;
      path.push(direction);
      cell = this.#grid.neighbor(cell, opposite(direction));
    }
    return path.reverse();
  }
}
