import { BucketQueue } from './bucket-queue.ts';
import { FlowField } from './flow-field.ts';
import { Direction, type Grid } from './grid.ts';
import { JumpTable } from './jump-table.ts';
import { Landmarks } from './landmarks.ts';
import { Regions } from './regions.ts';

// A cell's record is three numbers side by side, so that a visit touches one cache line.
const RECORD = 3;
const [MARKS, MOVES, PARENT] = [0, 1, 2];

// Its marks: the search's stamp, the directions that were ever due from it, and those still due.
const STAMP_SHIFT = 8;
const EVER_SHIFT = 4;
const ALL_WAYS = 15;
const LAST_STAMP = 2 ** (31 - STAMP_SHIFT) - 1;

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
  #stamp = 0;
  #goalX = 0;
  #goalY = 0;

  constructor(grid: Grid) {
    const field = new FlowField(grid);
    this.#grid = grid;
    this.#jumps = new JumpTable(grid);
    this.#regions = new Regions(grid, field);
    this.#landmarks = new Landmarks(grid, this.#regions.all, field);
    // A jump raises an estimate by at most twice its length.
    this.#queue = new BucketQueue(2 * Math.max(grid.width, grid.height));
    this.#records = new Int32Array(grid.cellCount * RECORD);
  }

  /** The moves in a shortest path, or `undefined` if there is none. */
  findLength(from: number, to: number): number | undefined {
    return this.#search(to, from) ? this.#records[from * RECORD + MOVES] : undefined;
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

  /** Callers search from a path's far end, so that the parents lead forward from its start. */
  #search(source: number, goal: number): boolean {
    if (!this.#regions.areJoined(source, goal)) return false;
    const { width } = this.#grid;
    this.#begin(source, goal);
    for (let cell = this.#queue.pop(); cell !== goal; cell = this.#queue.pop()) {
      if (cell < 0) return false;
      const marks = this.#records[cell * RECORD + MARKS] ?? 0;
      if ((marks & ALL_WAYS) === 0) continue;
      this.#records[cell * RECORD + MARKS] = marks & ~ALL_WAYS;
      const y = (cell / width) | 0;
      this.#expand(cell, cell - y * width, y, marks & ALL_WAYS);
    }
    return true;
  }

  #begin(source: number, goal: number): void {
    if (this.#stamp === LAST_STAMP) {
      this.#records.fill(0);
      this.#stamp = 0;
    }
    const grid = this.#grid;
    this.#stamp++;
    this.#goalX = grid.x(goal);
    this.#goalY = grid.y(goal);
    this.#landmarks.aimAt(goal);
    this.#queue.restart(this.#leastMoves(source, grid.x(source), grid.y(source)));
    this.#reach(source, source, 0, ALL_WAYS, grid.x(source), grid.y(source));
  }

  #expand(cell: number, x: number, y: number, ways: number): void {
    const exits = this.#grid.exitBits(cell);
    for (let left = ways & exits; left !== 0; left &= left - 1) {
      const direction = 31 - Math.clz32(left & -left);
      if (direction & 1) this.#jumpAcross(cell, x, y, direction);
      else this.#jumpAlong(cell, x, y, direction);
    }
    if (exits > ALL_WAYS) this.#takeTunnels(cell, exits >> 4);
  }

  /** Along a row. It also stops in the goal's column, from where the goal may be in sight. */
  #jumpAcross(cell: number, x: number, y: number, direction: number): void {
    const sign = 2 - direction;
    const moves = shorten(this.#jumps.jump(cell, direction), (this.#goalX - x) * sign);
    if (moves <= 0) return;
    const next = cell + sign * moves;
    const ways = this.#jumps.onward(next, direction);
    this.#reach(next, cell, this.#movesOf(cell) + moves, ways, x + sign * moves, y);
  }

  /** Along a column. */
  #jumpAlong(cell: number, x: number, y: number, direction: number): void {
    const sign = direction - 1;
    const toGoal = x === this.#goalX ? (this.#goalY - y) * sign : 0;
    const moves = shorten(this.#jumps.jump(cell, direction), toGoal);
    if (moves <= 0) return;
    const next = cell + sign * moves * this.#grid.width;
    const ways = this.#jumps.onward(next, direction);
    this.#reach(next, cell, this.#movesOf(cell) + moves, ways, x, y + sign * moves);
  }

  /** Beyond a tunnel a path starts afresh, in any direction. */
  #takeTunnels(cell: number, tunnels: number): void {
    const grid = this.#grid;
    for (let direction = 0; direction < 4; direction++) {
      if (((tunnels >> direction) & 1) === 0) continue;
      const next = grid.neighbor(cell, direction);
      this.#reach(next, cell, this.#movesOf(cell) + 1, ALL_WAYS, grid.x(next), grid.y(next));
    }
  }

  /** A second path that is just as short may allow other ways on, so those become due as well. */
  #reach(cell: number, parent: number, moves: number, ways: number, x: number, y: number): void {
    const [records, at] = [this.#records, cell * RECORD];
    const marks = records[at + MARKS] ?? 0;
    if (marks >> STAMP_SHIFT !== this.#stamp || moves < (records[at + MOVES] ?? 0)) {
      records[at + MARKS] = (this.#stamp << STAMP_SHIFT) | (ways << EVER_SHIFT) | ways;
      records[at + MOVES] = moves;
      records[at + PARENT] = parent;
    } else {
      const fresh = moves === records[at + MOVES] ? ways & ~(marks >> EVER_SHIFT) : 0;
      if (fresh === 0) return;
      records[at + MARKS] = marks | (fresh << EVER_SHIFT) | fresh;
    }
    this.#queue.push(cell, moves + this.#leastMoves(cell, x, y));
  }

  #leastMoves(cell: number, x: number, y: number): number {
    const unwalled = Math.abs(x - this.#goalX) + Math.abs(y - this.#goalY);
    return this.#landmarks.leastMoves(cell, this.#grid.wraps ? 0 : unwalled);
  }

  #movesOf(cell: number): number {
    return this.#records[cell * RECORD + MOVES] ?? 0;
  }

  #parentOf(cell: number): number {
    return this.#records[cell * RECORD + PARENT] ?? 0;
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

/** Stops a jump at `moves`, if that lies on its way. Not above 0 if it leads nowhere. */
function shorten(jump: number, moves: number): number {
  return moves > 0 && moves <= Math.abs(jump) ? moves : jump;
}
