import { NO_CELL, opposite, type Grid } from 'ghostloop/pathfinding';

/** Enough for the whole default maze, and for 17 moves in every direction on open ground. */
export const MAX_SPOTS = 640;
export const NO_SPOT = -1;

export const Food = { none: 0, pellet: 1, power: 2 } as const;

const OUT_OF_REACH = 255;

/**
 * The floor around a runner, with its cells numbered afresh as *spots*. A search that keeps to it
 * costs the same on a map of any size.
 */
export class Vicinity {
  /** Spots visited since `surround`: the count that bounds a search. */
  work = 0;
  readonly #floor: Grid;
  readonly #spots: Int16Array;
  readonly #links = new Int16Array(MAX_SPOTS * 4);
  readonly #food = new Uint8Array(MAX_SPOTS);
  readonly #queue = new Int16Array(MAX_SPOTS);
  readonly #tables: (Uint8Array | undefined)[] = Array.from({ length: MAX_SPOTS * 4 });
  #cells: number[] = [];

  constructor(floor: Grid) {
    this.#floor = floor;
    this.#spots = new Int16Array(floor.cellCount).fill(NO_SPOT);
  }

  /** Moves the vicinity to the floor that is nearest to `center`, which becomes spot 0. */
  surround(center: number, foodAt: (cell: number) => number): void {
    for (const cell of this.#cells) this.#spots[cell] = NO_SPOT;
    this.#tables.fill(undefined);
    this.#cells = [];
    this.work = 0;
    this.#admit(center);
    for (const [spot, cell] of this.#cells.entries()) {
      this.#food[spot] = foodAt(cell);
      for (let direction = 0; direction < 4; direction++) {
        this.#links[spot * 4 + direction] = this.#admit(this.#floor.neighbor(cell, direction));
      }
    }
  }

  spotOf(cell: number): number {
    return this.#spots[cell] ?? NO_SPOT;
  }

  foodAt(spot: number): number {
    return this.#food[spot] ?? Food.none;
  }

  neighbor(spot: number, direction: number): number {
    return this.#links[spot * 4 + direction] ?? NO_SPOT;
  }

  /** A bit for each way on from a spot. The way back is among them only at a dead end. */
  waysOn(spot: number, heading: number): number {
    const back = 1 << opposite(heading);
    let ways = 0;
    for (let direction = 0; direction < 4; direction++) {
      if (this.neighbor(spot, direction) !== NO_SPOT) ways |= 1 << direction;
    }
    return ways === back ? back : ways & ~back;
  }

  /** The moves to every spot, for a ghost that may not turn back. */
  movesFrom(spot: number, heading: number): Uint8Array {
    return (this.#tables[spot * 4 + heading] ??= this.#measure(spot, heading));
  }

  #admit(cell: number): number {
    if (cell === NO_CELL) return NO_SPOT;
    if (this.spotOf(cell) === NO_SPOT && this.#cells.length < MAX_SPOTS) {
      this.#spots[cell] = this.#cells.push(cell) - 1;
    }
    return this.spotOf(cell);
  }

  #measure(source: number, heading: number): Uint8Array {
    const moves = new Uint8Array(this.#cells.length).fill(OUT_OF_REACH);
    const firstWays = this.waysOn(source, heading);
    moves[source] = 0;
    this.#queue[0] = source;
    let count = 1;
    for (let index = 0; index < count; index++) {
      const spot = this.#queue[index] ?? 0;
      for (let direction = 0; direction < 4; direction++) {
        const next = this.neighbor(spot, direction);
        if (next === NO_SPOT || moves[next] !== OUT_OF_REACH) continue;
        if (index === 0 && (firstWays & (1 << direction)) === 0) continue;
        moves[next] = Math.min((moves[spot] ?? 0) + 1, OUT_OF_REACH - 1);
        this.#queue[count++] = next;
      }
    }
    this.work += count;
    return moves;
  }
}
