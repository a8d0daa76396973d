import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../engine/game/random.ts';
import { clientMessageSchema } from '../../../engine/protocol/client-message.ts';
import { BitReader, BitWriter } from '../../../engine/schema/bits.ts';
import { CodecError } from '../../../engine/schema/codec-error.ts';
import { decode, decodeChange, encode, encodeChange } from '../../../engine/schema/codec.ts';
import type { Schema } from '../../../engine/schema/schema.ts';
import { t } from '../../../engine/schema/t.ts';
import { mutate, noise } from '../../support/mutations.ts';
import { samples } from './specimens.ts';

/** So wide that nothing but the length of the data can bound what is read. */
const WIDE = { maxLength: 2 ** 40 };

/** How many items, entries, bytes and letters a value holds. */
function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  // A union's tag is the schema's own text, and takes no memory.
  if ('kind' in value && 'value' in value) return sizeOf(value.value);
  const parts = value instanceof Map ? [...value.values()] : Object.values(value);
  const own = value instanceof Map || Array.isArray(value) ? parts.length : 0;
  return parts.reduce((sum: number, part) => sum + sizeOf(part), own);
}

/** Fails, rather than hangs, if a decoder reads on and on. */
class MeteredReader extends BitReader {
  #readsLeft = 4 * this.remainingBits + 16;

  override bits(count: number) {
    if (--this.#readsLeft < 0) throw new Error('The decoder reads more than its data can hold.');
    return super.bits(count);
  }
}

/** Whether the bytes were accepted. Each item beyond the base's must have cost a bit of them. */
function isAccepted<Value>(schema: Schema<Value>, bytes: Uint8Array, ...base: [] | [Value]) {
  const reader = new MeteredReader(bytes);
  let value: Value;
  try {
    value = base.length === 0 ? schema.read(reader) : schema.readChange(reader, base[0]);
  } catch (error) {
    if (error instanceof CodecError) return false;
    throw error;
  }
  expect(sizeOf(value)).toBeLessThanOrEqual(sizeOf(base[0]) + 8 * bytes.length);
  expect(schema.equals(decode(schema, encode(schema, value)), value)).toBe(true);
  return true;
}

/** A fuzzer whose inputs are all refused, or all accepted, has tried only half of the decoder. */
function rarerShare(fates: boolean[]) {
  const share = fates.filter(Boolean).length / fates.length;
  return Math.min(share, 1 - share);
}

describe('a schema with no useful bounds of its own', () => {
  const schema = t.struct({
    frame: t.int({ min: 0 }),
    rows: t.list(t.list(t.struct({}), WIDE), WIDE),
    notes: t.map(t.list(t.int(), WIDE), WIDE),
    parts: t.list(t.union({ bits: t.bytes(WIDE), text: t.optional(t.string(WIDE)) }), WIDE),
  });

  function valueFrom(random: Random) {
    const some = <Item>(make: () => Item) => Array.from({ length: random.below(6) }, make);
    return {
      frame: random.below(1000),
      rows: some(() => some(() => ({}))),
      notes: new Map(some(() => [random.below(6), some(() => random.below(99))] as const)),
      parts: some(() =>
        random.pick([
          { kind: 'bits', value: noise(random, random.below(4)) } as const,
          { kind: 'text', value: 'ab'.repeat(random.below(3)) } as const,
        ]),
      ),
    };
  }

  test.each(['value', 'delta', 'base'])('stays within its data, given a wrong %s', (wrong) => {
    const random = new Random(4);
    const fates = Array.from({ length: 4000 }, () => {
      const [base, next] = [valueFrom(random), valueFrom(random)];
      if (wrong === 'value') return isAccepted(schema, mutate(random, encode(schema, next)));
      const change = encodeChange(schema, base, next);
      if (wrong === 'delta') return isAccepted(schema, mutate(random, change), base);
      return isAccepted(schema, change, valueFrom(random));
    });
    expect(rarerShare(fates)).toBeGreaterThan(0.02);
  });

  test('stays within its data along a chain of deltas, each on the wrong base', () => {
    const random = new Random(5);
    let held = decode(schema, encode(schema, valueFrom(random)));
    const fates = Array.from({ length: 4000 }, () => {
      const change = encodeChange(schema, valueFrom(random), valueFrom(random));
      if (!isAccepted(schema, change, held)) return false;
      const reader = new BitReader(change);
      held = schema.readChange(reader, held);
      return true;
    });
    expect(fates).toContain(true);
  });
});

describe('a forged length of a thousand million is refused', () => {
  const forged = (write: (writer: BitWriter) => void) => {
    const writer = new BitWriter();
    write(writer);
    writer.bits(0xff_ffff, 24);
    return writer.finish();
  };
  const list = t.list(t.struct({}), WIDE);
  const map = t.map(t.bool(), WIDE);
  const whole = forged((writer) => writer.natural(1e9));
  const afterABit = (bit: boolean) => forged((writer) => (writer.flag(bit), writer.natural(1e9)));
  const growth = forged((writer) => (writer.signed(1e9), writer.natural(0)));

  test.each([
    ['a list', () => decode(list, whole)],
    ['a map', () => decode(map, whole)],
    ['bytes', () => decode(t.bytes(WIDE), whole)],
    ['a string', () => decode(t.string(WIDE), whole)],
    ["a list's growth", () => decodeChange(list, [], growth)],
    ["a map's new entries", () => decodeChange(map, new Map(), afterABit(true))],
    ['resized bytes', () => decodeChange(t.bytes(WIDE), Uint8Array.of(1), afterABit(false))],
  ])('in %s', (_, read) => {
    expect(read).toThrow('the data ends too soon');
  });
});

test('for any schema, a delta on the wrong base gives a value that fits, or a CodecError', () => {
  const fates: boolean[] = [];
  const property = fc.property(samples, ({ schema, first, second, more }) => {
    const change = encodeChange(schema, first, second);
    const before = structuredClone(more);
    for (const base of more) fates.push(isAccepted(schema, change, base));
    expect(more).toEqual(before);
  });
  fc.assert(property, { seed: 2011, numRuns: 1500 });
  expect(rarerShare(fates)).toBeGreaterThan(0.02);
});

test("a damaged client's message gives a message that fits, or a CodecError", () => {
  const random = new Random(6);
  const fates = Array.from({ length: 10_000 }, () => {
    const message = encode(clientMessageSchema, {
      number: 1 + random.below(500),
      firstCommand: 1 + random.below(500),
      commands: Array.from({ length: random.below(5) }, () => ({
        frameGap: random.below(100),
        bytes: noise(random, random.below(8)),
      })),
      isWaiting: false,
      wantsWholeView: true,
      wantsInsight: false,
      isLeaving: false,
    });
    return isAccepted(clientMessageSchema, mutate(random, message));
  });
  expect(rarerShare(fates)).toBeGreaterThan(0.02);
});
