import { gap, larger } from './branchless.ts';
import { BucketQueue } from './bucket-queue.ts';
import { FlowField } from './flow-field.ts';
import { Direction, type Grid } from './grid.ts';
import { JumpTable } from './jump-table.ts';
import { Landmarks } from './landmarks.ts';
import { Regions } from './regions.ts';

// A cell's record is two numbers side by side, so that a visit touches one cache line.
const RECORD = 2;
const MARKS = 0;
const MOVES = 1;

// Its marks are the search's stamp, above a bit for each direction that is still due from it.
const ALL_WAYS = 15;
const LAST_STAMP = 2 ** 29;

/** With fewer corners than this for each cell, more landmarks only cost time. */
const CLUTTERED_SHARE = 0.1;

/**
 * Shortest paths by straight moves at equal cost, tunnels included: A* over jump points, guided by
 * landmarks. It prepares its tables once, so keep one for each grid.
 */
export class Pathfinder {
  readonly #grid: Grid;
  readonly #regions: Regions;
  readonly #landmarks: Landmarks;
  readonly #jumps: JumpTable;
  readonly #queue: BucketQueue;
  readonly #records: Int32Array;
  readonly #parents: Int32Array;
  #stamp = 0;

  /** Builds its tables, which takes time in proportion to the cells. */
  constructor(grid: Grid) {
    const field = new FlowField(grid);
    this.#grid = grid;
    this.#jumps = new JumpTable(grid);
    const isCluttered = this.#jumps.cornerCount > CLUTTERED_SHARE * grid.cellCount;
    this.#landmarks = new Landmarks(grid, isCluttered ? 12 : 4);
    this.#regions = new Regions(grid, field, () => this.#landmarks.place(field));
    // A jump raises an estimate by at most twice its length.
    this.#queue = new BucketQueue(2 * Math.max(grid.width, grid.height));
    this.#records = new Int32Array(grid.cellCount * RECORD);
    this.#parents = new Int32Array(grid.cellCount);
  }

  /** The moves in a shortest path, or `undefined` if there is none. */
  findLength(from: number, to: number): number | undefined {
    return this.#search(to, from) ? this.#movesOf(from) : undefined;
  }

  /** The directions of a shortest path, up to `maxMoves`: writing one out costs more than finding it. */
  findPath(from: number, to: number, maxMoves = Infinity): number[] | undefined {
    if (!this.#search(to, from)) return undefined;
    const path: number[] = [];
    for (let cell = from; cell !== to && path.length < maxMoves; cell = this.#parentOf(cell)) {
      const next = this.#parentOf(cell);
      const moves = this.#movesOf(cell) - this.#movesOf(next);
      const direction = this.#directionBetween(cell, next, moves);
      for (let left = Math.min(moves, maxMoves - path.length); left > 0; left--)
        path.push(direction);
    }
    return path;
  }

  /** A shortest path as cells from `from` to `to`, each in a straight line with the next. */
  findWaypoints(from: number, to: number): number[] | undefined {
    if (!this.#search(to, from)) return undefined;
    const cells = [from];
    for (let cell = from; cell !== to;) cells.push((cell = this.#parentOf(cell)));
    return cells;
  }

  /**
   * Callers search from a path's far end, so that the parents lead forward from its start.
   * It is one long function because the compiler then keeps the tables in registers.
   */
  #search(source: number, goal: number): boolean {
    if (!this.#regions.areJoined(source, goal)) return false;
    const { width, wraps } = this.#grid;
    const { lengths, columnWays } = this.#jumps;
    const records = this.#records;
    const parents = this.#parents;
    const landmarks = this.#landmarks;
    const queue = this.#queue;
    const stamp = this.#begin(source, goal);
    const goalY = (goal / width) | 0;
    const goalX = goal - goalY * width;

    for (let cell = queue.pop(); cell !== goal; cell = queue.pop()) {
      if (cell < 0) return false;
      const ways = (records[cell * RECORD + MARKS] ?? 0) & ALL_WAYS;
      const movesHere = records[cell * RECORD + MOVES] ?? 0;
      records[cell * RECORD + MARKS] = stamp;
      const y = (cell / width) | 0;
      const x = cell - y * width;
      for (let left = ways; left !== 0; left &= left - 1) {
        const direction = 31 - Math.clz32(left & -left);
        let length = lengths[cell * 4 + direction] ?? 0;
        if (length === 0) continue;
        // A jump along a row also stops in the goal's column, and one along that at the goal.
        const across = direction & 1 ? 2 - direction : 0;
        const down = direction & 1 ? 0 : direction - 1;
        const toGoal = ((goalX - x) * across + (x === goalX ? (goalY - y) * down : 0)) | 0;
        if (toGoal > 0 && toGoal <= gap(length, 0)) length = toGoal;
        if (length < 0) continue;

        const nextX = (x + across * length) | 0;
        const nextY = (y + down * length) | 0;
        const next = (nextY * width + nextX) | 0;
        const moves = (movesHere + length) | 0;
        // An equal path is dropped. Where the first may not turn, the cell before it could.
        const isSeen = (records[next * RECORD + MARKS] ?? 0) >= stamp;
        if (isSeen && moves >= (records[next * RECORD + MOVES] ?? 0)) continue;
        const onward =
          direction & 1 ? ~(1 << (direction ^ 2)) : (columnWays[next] ?? 0) >> (2 * direction);
        records[next * RECORD + MARKS] = stamp | (onward & ALL_WAYS);
        records[next * RECORD + MOVES] = moves;
        parents[next] = cell;
        const unwalled = wraps ? 0 : gap(nextX, goalX) + gap(nextY, goalY);
        queue.push(next, (moves + larger(unwalled, landmarks.leastMoves(next))) | 0);
      }
      if (wraps) this.#takeTunnels(cell, movesHere + 1);
    }
    return true;
  }

  /** Returns the new search's stamp. */
  #begin(source: number, goal: number): number {
    if (this.#stamp === LAST_STAMP) {
      this.#records.fill(0);
      this.#stamp = 0;
    }
    this.#stamp += ALL_WAYS + 1;
    this.#landmarks.aimAt(goal);
    this.#openAllWays(source, source, 0);
    const unwalled = this.#grid.wraps ? 0 : this.#grid.leastMoves(source, goal);
    this.#queue.restart(source, Math.max(unwalled, this.#landmarks.leastMoves(source)));
    return this.#stamp;
  }

  /** Beyond a tunnel a path starts afresh. */
  #takeTunnels(cell: number, moves: number): void {
    for (let left = this.#grid.exitBits(cell) >> 4; left !== 0; left &= left - 1) {
      const next = this.#grid.neighbor(cell, 31 - Math.clz32(left & -left));
      const isSeen = (this.#records[next * RECORD + MARKS] ?? 0) >= this.#stamp;
      if (isSeen && moves >= this.#movesOf(next)) continue;
      this.#openAllWays(next, cell, moves);
      this.#queue.push(next, moves + this.#landmarks.leastMoves(next));
    }
  }

  #openAllWays(cell: number, parent: number, moves: number): void {
    this.#records[cell * RECORD + MARKS] = this.#stamp | ALL_WAYS;
    this.#records[cell * RECORD + MOVES] = moves;
    this.#parents[cell] = parent;
  }

  #movesOf(cell: number): number {
    return this.#records[cell * RECORD + MOVES] ?? 0;
  }

  #parentOf(cell: number): number {
    return this.#parents[cell] ?? 0;
  }

  #directionBetween(from: number, to: number, moves: number): number {
    const grid = this.#grid;
    // Only a single move can be a tunnel.
    for (let direction = 0; moves === 1 && direction < 4; direction++) {
      if (grid.neighbor(from, direction) === to) return direction;
    }
    if (Math.abs(to - from) < grid.width) return to > from ? Direction.right : Direction.left;
    return to > from ? Direction.down : Direction.up;
  }
}
