import type { Random, ReadonlyVec } from 'ghostloop';
import type { Pathfinder } from 'ghostloop/pathfinding';
import type { Floor } from '../rules/floor.ts';
import type { Fighter, Memory, View } from '../rules/state.ts';
import type { Temper } from './personalities.ts';

/** All that a bot has to go by. */
export interface Thought {
  readonly view: View;
  readonly seat: number;
  readonly own: Fighter;
  /** Where it will be when this thought's commands apply. */
  readonly at: ReadonlyVec;
  readonly temper: Temper;
  readonly memory: Memory;
  readonly floor: Floor;
  readonly finder: Pathfinder;
  readonly random: Random;
}
