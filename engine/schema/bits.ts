import { CodecError } from './codec-error.ts';

/** The widest run that 32-bit shifts handle beside seven waiting bits. */
const RUN_BITS = 24;
const RUN_SIZE = 2 ** RUN_BITS;
const MAX_BITS = 53;

/** How many bits hold every whole number up to `value`. */
export function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
}

/** The bits that {@link BitWriter.natural} spends on `value`. */
export function naturalLength(value: number): number {
  return 2 * bitLength(value + 1) - 1;
}

/** The bits that {@link BitWriter.signed} spends on `value`. */
export function signedLength(value: number): number {
  return naturalLength(fold(value));
}

/** Orders whole numbers as 0, -1, 1, -2, …, so that small ones of either sign stay short. */
function fold(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

/** Packs numbers with no regard for byte boundaries, most significant bit first. */
export class BitWriter {
  #bytes = new Uint8Array(64);
  #length = 0;
  #waiting = 0;
  #waitingBits = 0;

  bits(value: number, count: number): void {
    if (count > RUN_BITS) {
      this.bits(Math.floor(value / RUN_SIZE), count - RUN_BITS);
      this.bits(value % RUN_SIZE, RUN_BITS);
      return;
    }
    if (this.#length + 4 > this.#bytes.length) this.#grow();
    this.#waiting = (this.#waiting << count) | value;
    this.#waitingBits += count;
    while (this.#waitingBits >= 8) {
      this.#waitingBits -= 8;
      this.#bytes[this.#length++] = this.#waiting >>> this.#waitingBits;
    }
  }

  bytes(values: Uint8Array): void {
    while (this.#length + values.length > this.#bytes.length) this.#grow();
    for (let index = 0; index < values.length; index++) {
      this.#waiting = (this.#waiting << 8) | (values[index] ?? 0);
      this.#bytes[this.#length++] = this.#waiting >>> this.#waitingBits;
    }
  }

  flag(value: boolean): void {
    this.bits(value ? 1 : 0, 1);
  }

  /** An exponential Golomb code: 0 takes one bit, 1 and 2 take three, and so on. */
  natural(value: number): void {
    const length = bitLength(value + 1);
    if (2 * length <= RUN_BITS) return this.bits(value + 1, 2 * length - 1);
    this.bits(0, length - 1);
    this.bits(value + 1, length);
  }

  signed(value: number): void {
    this.natural(fold(value));
  }

  /** What was written, padded with zeros to a whole byte. */
  finish(): Uint8Array {
    if (this.#waitingBits > 0) this.bits(0, 8 - this.#waitingBits);
    return this.#bytes.slice(0, this.#length);
  }

  #grow(): void {
    const larger = new Uint8Array(this.#bytes.length * 2);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }
}

/** Reads what a {@link BitWriter} wrote, and throws rather than read past the end. */
export class BitReader {
  readonly #bytes: Uint8Array;
  #position = 0;
  #waiting = 0;
  #waitingBits = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get remainingBits(): number {
    return (this.#bytes.length - this.#position) * 8 + this.#waitingBits;
  }

  bits(count: number): number {
    if (count > RUN_BITS) return this.bits(count - RUN_BITS) * RUN_SIZE + this.bits(RUN_BITS);
    while (this.#waitingBits < count) {
      const byte = this.#bytes[this.#position++];
      if (byte === undefined) throw new CodecError('the data ends too soon');
      this.#waiting = (this.#waiting << 8) | byte;
      this.#waitingBits += 8;
    }
    this.#waitingBits -= count;
    return (this.#waiting >>> this.#waitingBits) & ((1 << count) - 1);
  }

  bytes(count: number): Uint8Array {
    if (count * 8 > this.remainingBits) throw new CodecError('the data ends too soon');
    const values = new Uint8Array(count);
    for (let index = 0; index < count; index++) {
      this.#waiting = (this.#waiting << 8) | (this.#bytes[this.#position++] ?? 0);
      values[index] = this.#waiting >>> this.#waitingBits;
    }
    return values;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  natural(): number {
    let zeros = 0;
    while (!this.flag()) {
      if (++zeros >= MAX_BITS) throw new CodecError('a number is too large');
    }
    return (zeros < 31 ? 1 << zeros : 2 ** zeros) + this.bits(zeros) - 1;
  }

  signed(): number {
    const folded = this.natural();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  /**
   * Reads how many items follow. Every item takes a bit at least, so a forged count cannot make
   * the reader allocate more than the data could hold.
   */
  count(max: number): number {
    const count = this.natural();
    if (count > max) throw new CodecError(`${count} items are more than the ${max} allowed`);
    if (count > this.remainingBits) throw new CodecError('the data ends too soon');
    return count;
  }

  /** Throws unless only the last byte's padding is left. */
  finish(): void {
    if (this.remainingBits >= 8 || this.bits(this.remainingBits) !== 0) {
      throw new CodecError('there is more data than the schema describes');
    }
  }
}
