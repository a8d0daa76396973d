import type { BitReader, BitWriter } from './bits.ts';
import { CodecError } from './codec-error.ts';

export const DEFAULT_MAX_LENGTH = 65_536;

/** How large a list, a map or a run of bytes may grow. */
export interface Bounds {
  /** The most items allowed; 65,536 unless given. */
  maxLength?: number;
}

export function writeLength(writer: BitWriter, length: number, maxLength: number): void {
  if (!(length <= maxLength)) {
    throw new CodecError(`${length} items are more than the ${maxLength} allowed`);
  }
  writer.natural(length);
}

/** Writes rising numbers as the gaps between them: a dense run costs a bit each. */
export function writeRising(writer: BitWriter, numbers: readonly number[]): void {
  writer.natural(numbers.length);
  let previous = -1;
  for (const number of numbers) {
    writer.natural(number - previous - 1);
    previous = number;
  }
}

export function readRising(reader: BitReader, maxLength: number, maxNumber: number): number[] {
  const numbers: number[] = [];
  let previous = -1;
  for (let left = reader.count(maxLength); left > 0; left--) {
    previous += reader.natural() + 1;
    if (previous > maxNumber) throw new CodecError('a change names an item that cannot exist');
    numbers.push(previous);
  }
  return numbers;
}

/** The item at an index that the caller has checked. `undefined` is a value of optional items. */
export function itemAt<Item>(items: ArrayLike<Item>, index: number): Item;
export function itemAt<Item>(items: ArrayLike<Item>, index: number): Item | undefined {
  return items[index];
}
