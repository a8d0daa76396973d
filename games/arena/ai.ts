import { defineAi } from 'ghostloop';
import { Mind } from './ai/mind.ts';
import rules from './rules.ts';
import type { Floor } from './rules/floor.ts';
import type { Commands, Memory, Options, State, View } from './rules/state.ts';

export default defineAi<State, Options, Floor, View, Commands, object, undefined, Memory>(
  rules,
  (floor) => ({ bots: new Mind(floor) }),
);
