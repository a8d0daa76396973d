import type { BitReader, BitWriter } from './bits.ts';

/** One declaration of a type: its TypeScript type, its binary form and its deltas. */
export interface Schema<Value> {
  /** A description that changes whenever the binary form does. */
  readonly shape: string;
  write(writer: BitWriter, value: Value): void;
  read(reader: BitReader): Value;
  /** Writes how `next` differs from `base`. */
  writeChange(writer: BitWriter, base: Value, next: Value): void;
  /** Leaves `base` as it is; the result shares its unchanged parts. */
  readChange(reader: BitReader, base: Value): Value;
  equals(first: Value, second: Value): boolean;
  clone(value: Value): Value;
}

/** The TypeScript type of a schema's values. */
export type Infer<Declared> = Declared extends Schema<infer Value> ? Value : never;
