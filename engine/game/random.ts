/** Scrambles two 32-bit numbers into one. */
export function mix(first: number, second: number): number {
  let bits = (first + Math.imul(second + 1, 0x9e3779b9)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Tells data apart that differs by accident. It is no defence against a forger. */
export function hashBytes(bytes: Uint8Array): number {
  return bytes.reduce((hash, byte) => mix(hash, byte), 0);
}

/** A seeded generator that gives the same numbers on every machine. Not for secrets. */
export class Random {
  readonly #seed: number;
  #draws: number;

  constructor(seed: number, draws = 0) {
    this.#seed = mix(seed, 0);
    this.#draws = draws;
  }

  /** With the seed, this is the generator's whole state. */
  get draws(): number {
    return this.#draws;
  }

  /** A number from 0 up to, but not including, 1. */
  fraction(): number {
    return mix(this.#seed, this.#draws++) / 2 ** 32;
  }

  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.fraction() * count);
  }

  /** One of `items`, which must not be empty. */
  pick<Item>(items: ArrayLike<Item>): Item {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new RangeError('random.pick needs at least one item.');
    return item;
  }
}
