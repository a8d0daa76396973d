import { bytes } from './bytes.ts';
import { list } from './list.ts';
import { map } from './map.ts';
import { bool, enumeration, float, int, string } from './scalars.ts';
import { optional, struct, union } from './structs.ts';

/**
 * Declares the types of a game's state, commands and tasks.
 *
 * @example
 * const runner = t.struct({ x: t.int({ max: 255 }), facing: t.enum(['left', 'right']) });
 * type Runner = Infer<typeof runner>;
 */
export const t = {
  bool,
  int,
  float,
  enum: enumeration,
  string,
  bytes,
  struct,
  union,
  optional,
  list,
  map,
};
