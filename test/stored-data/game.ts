import { defineAi, defineGame, t } from 'ghostloop';
import type { GameBuild } from '../../engine/game/build.ts';

const count = t.int({ min: 0 });

/** The fixture's checkpoints hold this game's state. Never change its schemas or its rules. */
const rules = defineGame({
  id: 'tally',
  players: { min: 1, max: 2 },
  frameRate: 10,
  state: t.struct({ totals: t.map(count), dice: count }),
  setup: () => ({ totals: new Map(), dice: 0 }),
  join: ({ state }, seat) => void state.totals.set(seat, 0),
  leave: ({ state }, seat) => void state.totals.delete(seat),
  commands: {
    add: {
      from: 'player',
      args: count,
      execute: ({ state }, { seat }, amount) =>
        void state.totals.set(seat, (state.totals.get(seat) ?? 0) + amount),
    },
    roll: {
      from: 'task',
      args: count,
      execute: ({ state }, _by, dice) => void (state.dice += dice),
    },
  },
  tasks: { roll: { input: count, delayFrames: 2, due: () => [{ key: 0, input: 6 }] } },
  step() {},
  score: ({ state }, seat) => state.totals.get(seat),
});

const ai = defineAi(rules, () => ({
  roll: { run: (sides, { random }) => [{ name: 'roll', args: 1 + random.below(sides) }] },
}));

export const TALLY: GameBuild = { rules, ai, maps: {}, defaultMap: '', codeHash: 'tally' };
