const FIRST_CAPACITY = 1024;
const NONE = -1;

/**
 * Whole numbers by whole-number priority, for a search in which none is pushed below the last one
 * popped. Among equals the newest comes first, which follows one good path instead of all of them.
 */
export class BucketQueue {
  /** A ring of lists, one for each priority. */
  readonly #heads: Int32Array;
  readonly #mask: number;
  /** Pairs of a value and the place of the next pair in its list. */
  #entries = new Int32Array(FIRST_CAPACITY);
  #used = 0;
  #lowest = 0;
  #highest = 0;

  /** No priority may be more than `span` above the last one popped. */
  constructor(span: number) {
    this.#mask = 2 ** (32 - Math.clz32(span)) - 1;
    this.#heads = new Int32Array(this.#mask + 1).fill(NONE);
  }

  /** Leaves this value alone in the queue. */
  restart(value: number, priority: number): void {
    for (let left = this.#lowest; left <= this.#highest; left++) {
      this.#heads[left & this.#mask] = NONE;
    }
    this.#lowest = this.#highest = priority;
    this.#used = 0;
    this.push(value, priority);
  }

  push(value: number, priority: number): void {
    if (this.#used === this.#entries.length) this.#grow();
    const bucket = priority & this.#mask;
    this.#entries[this.#used] = value;
    this.#entries[this.#used + 1] = this.#heads[bucket] ?? NONE;
    this.#heads[bucket] = this.#used;
    this.#used += 2;
    if (priority > this.#highest) this.#highest = priority;
  }

  /** -1 when it is empty. */
  pop(): number {
    for (; this.#lowest <= this.#highest; this.#lowest++) {
      const bucket = this.#lowest & this.#mask;
      const place = this.#heads[bucket] ?? NONE;
      if (place === NONE) continue;
      this.#heads[bucket] = this.#entries[place + 1] ?? NONE;
      return this.#entries[place] ?? NONE;
    }
    return NONE;
  }

  #grow(): void {
    const entries = new Int32Array(2 * this.#entries.length);
    entries.set(this.#entries);
    this.#entries = entries;
  }
}
