import { Vec, type ReadonlyVec } from 'ghostloop';

// A bucket is four tiles square. They repeat every 32, so that a vast map costs no more.
const SIZE_BITS = 8;
const SIDE = 32;
const NONE = -1;

/** Finds what is near a point without looking at everything. Good until something moves. */
export class Buckets<Item extends ReadonlyVec> {
  readonly #firsts: number[] = Array<number>(SIDE * SIDE).fill(NONE);
  readonly #nexts: number[] = [];
  readonly #keys: number[] = [];
  readonly #items: Item[] = [];

  constructor(items: Iterable<[number, Item]>, isWanted: (item: Item) => boolean = () => true) {
    for (const [key, item] of items) {
      if (!isWanted(item)) continue;
      const bucket = bucketAt(item.x >> SIZE_BITS, item.y >> SIZE_BITS);
      this.#nexts.push(this.#firsts[bucket] ?? NONE);
      this.#firsts[bucket] = this.#items.length;
      this.#keys.push(key);
      this.#items.push(item);
    }
  }

  /** `range` must be under 60 tiles. */
  forEachWithin(at: ReadonlyVec, range: number, visit: (item: Item, key: number) => void): void {
    for (let row = (at.y - range) >> SIZE_BITS; row <= (at.y + range) >> SIZE_BITS; row++) {
      const lastColumn = (at.x + range) >> SIZE_BITS;
      for (let column = (at.x - range) >> SIZE_BITS; column <= lastColumn; column++) {
        let index = this.#firsts[bucketAt(column, row)] ?? NONE;
        for (; index !== NONE; index = this.#nexts[index] ?? NONE) {
          const item = this.#items[index];
          if (item && Vec.isWithin(at, item, range)) visit(item, this.#keys[index] ?? 0);
        }
      }
    }
  }
}

function bucketAt(column: number, row: number): number {
  return (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
}
