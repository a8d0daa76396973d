import type { BitReader, BitWriter } from './bits.ts';
import { CodecError } from './codec-error.ts';
import type { Schema } from './schema.ts';

const DEFAULT_MAX_LENGTH = 65_536;
const MAX_KEY = 2 ** 50;

interface Bounds {
  /** The most items allowed; 65,536 unless given. */
  maxLength?: number;
}

function writeLength(writer: BitWriter, length: number, maxLength: number): void {
  if (!(length <= maxLength)) {
    throw new CodecError(`${length} items are more than the ${maxLength} allowed`);
  }
  writer.natural(length);
}

/** Writes rising numbers as the gaps between them: a dense run costs a bit each. */
function writeRising(writer: BitWriter, numbers: readonly number[]): void {
  writer.natural(numbers.length);
  let previous = -1;
  for (const number of numbers) {
    writer.natural(number - previous - 1);
    previous = number;
  }
}

function readRising(reader: BitReader, maxLength: number, maxNumber: number): number[] {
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
function itemAt<Item>(items: ArrayLike<Item>, index: number): Item;
function itemAt<Item>(items: ArrayLike<Item>, index: number): Item | undefined {
  return items[index];
}

/** An array. A delta names the changed places, so remove from the end, or use a map. */
export function list<Item>(
  item: Schema<Item>,
  { maxLength = DEFAULT_MAX_LENGTH }: Bounds = {},
): Schema<Item[]> {
  const writeFrom = (writer: BitWriter, items: Item[], start: number): void => {
    for (let index = start; index < items.length; index++) {
      try {
        item.write(writer, itemAt(items, index));
      } catch (error) {
        throw CodecError.within(index, error);
      }
    }
  };
  const readOnto = (reader: BitReader, items: Item[], length: number): Item[] => {
    while (items.length < length) items.push(item.read(reader));
    return items;
  };
  return {
    shape: `list(${item.shape},${maxLength})`,
    write(writer, items) {
      writeLength(writer, items.length, maxLength);
      writeFrom(writer, items, 0);
    },
    read: (reader) => readOnto(reader, [], reader.count(maxLength)),
    writeChange(writer, base, next) {
      if (next.length > maxLength) writeLength(writer, next.length, maxLength);
      writer.signed(next.length - base.length);
      const changed: number[] = [];
      for (let index = 0; index < Math.min(base.length, next.length); index++) {
        if (!item.equals(itemAt(base, index), itemAt(next, index))) changed.push(index);
      }
      writeRising(writer, changed);
      for (const index of changed) {
        try {
          item.writeChange(writer, itemAt(base, index), itemAt(next, index));
        } catch (error) {
          throw CodecError.within(index, error);
        }
      }
      writeFrom(writer, next, base.length);
    },
    readChange(reader, base) {
      const length = base.length + reader.signed();
      if (length < 0 || length > maxLength) throw new CodecError('a length is out of range');
      const next = base.slice(0, length);
      for (const index of readRising(reader, next.length, next.length - 1)) {
        next[index] = item.readChange(reader, itemAt(base, index));
      }
      return readOnto(reader, next, length);
    },
    equals: (first, second) =>
      first.length === second.length &&
      first.every((value, index) => item.equals(value, itemAt(second, index))),
    clone: (items) => items.map((value) => item.clone(value)),
  };
}

function checkKey(key: number): number {
  if (Number.isInteger(key) && key >= 0 && key <= MAX_KEY) return key;
  throw new CodecError(`the key ${key} is not a whole number from 0 to 2^50`);
}

function rising(keys: number[]): number[] {
  return keys.sort((first, second) => first - second);
}

/**
 * A `Map` keyed by whole numbers, such as seats or ids. A checkpoint keeps its order; a delta
 * keeps only its entries.
 */
export function map<Item extends NonNullable<unknown>>(
  item: Schema<Item>,
  { maxLength = DEFAULT_MAX_LENGTH }: Bounds = {},
): Schema<Map<number, Item>> {
  const writeEntry = (writer: BitWriter, key: number, next: Item, base?: Item): void => {
    try {
      if (base === undefined) item.write(writer, next);
      else item.writeChange(writer, base, next);
    } catch (error) {
      throw CodecError.within(key, error);
    }
  };
  return {
    shape: `map(${item.shape},${maxLength})`,
    write(writer, entries) {
      writeLength(writer, entries.size, maxLength);
      let previous = -1;
      for (const [key, value] of entries) {
        writer.signed(checkKey(key) - previous - 1);
        writeEntry(writer, key, value);
        previous = key;
      }
    },
    read(reader) {
      const entries = new Map<number, Item>();
      let key = -1;
      for (let left = reader.count(maxLength); left > 0; left--) {
        key = checkKey(key + reader.signed() + 1);
        entries.set(key, item.read(reader));
      }
      return entries;
    },
    writeChange(writer, base, next) {
      if (next.size > maxLength) writeLength(writer, next.size, maxLength);
      const removed: number[] = [];
      const changed: number[] = [];
      for (const key of base.keys()) if (!next.has(key)) removed.push(key);
      for (const [key, value] of next) {
        const old = base.get(key);
        if (old === undefined || !item.equals(old, value)) changed.push(checkKey(key));
      }
      writeRising(writer, rising(removed));
      writeRising(writer, rising(changed));
      for (const key of changed) {
        const value = next.get(key);
        if (value === undefined) throw new CodecError(`the key ${key} has no value`);
        writeEntry(writer, key, value, base.get(key));
      }
    },
    readChange(reader, base) {
      const next = new Map(base);
      for (const key of readRising(reader, base.size, MAX_KEY)) next.delete(key);
      for (const key of readRising(reader, maxLength, MAX_KEY)) {
        const old = base.get(key);
        next.set(key, old === undefined ? item.read(reader) : item.readChange(reader, old));
      }
      if (next.size > maxLength) throw new CodecError('a length is out of range');
      return next;
    },
    equals(first, second) {
      if (first.size !== second.size) return false;
      for (const [key, value] of first) {
        const other = second.get(key);
        if (other === undefined || !item.equals(value, other)) return false;
      }
      return true;
    },
    clone(entries) {
      const copy = new Map<number, Item>();
      for (const [key, value] of entries) copy.set(key, item.clone(value));
      return copy;
    },
  };
}

/** A `Uint8Array`, such as a set of bits. A delta names the changed bytes. */
export function bytes({ maxLength = DEFAULT_MAX_LENGTH }: Bounds = {}): Schema<Uint8Array> {
  const schema: Schema<Uint8Array> = {
    shape: `bytes(${maxLength})`,
    write(writer, value) {
      writeLength(writer, value.length, maxLength);
      for (const byte of value) writer.bits(byte, 8);
    },
    read(reader) {
      const value = new Uint8Array(reader.count(maxLength));
      for (let index = 0; index < value.length; index++) value[index] = reader.bits(8);
      return value;
    },
    writeChange(writer, base, next) {
      writer.flag(base.length === next.length);
      if (base.length !== next.length) return schema.write(writer, next);
      const changed: number[] = [];
      for (let index = 0; index < next.length; index++) {
        if (base[index] !== next[index]) changed.push(index);
      }
      writeRising(writer, changed);
      for (const index of changed) writer.bits(itemAt(next, index), 8);
    },
    readChange(reader, base) {
      if (!reader.flag()) return schema.read(reader);
      const next = base.slice();
      for (const index of readRising(reader, base.length, base.length - 1)) {
        next[index] = reader.bits(8);
      }
      return next;
    },
    equals: (first, second) =>
      first.length === second.length && first.every((byte, index) => byte === second[index]),
    clone: (value) => new Uint8Array(value),
  };
  return schema;
}
