import { defineAi, defineGame, saveFormat, t } from 'ghostloop';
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

/** The fixture's saves are this game's, and use every kind of schema. Never change it either. */
const hoardSchema = t.struct({
  total: t.int(),
  level: t.int({ min: -3, max: 9 }),
  share: t.float(),
  name: t.string(),
  kind: t.enum(['gold', 'gems']),
  isOpen: t.bool(),
  key: t.optional(t.bytes()),
  finds: t.map(t.list(t.union({ coin: count, note: t.string() }))),
});

export const hoardOf = (total: number) => ({
  total,
  level: -2,
  share: 0.1,
  name: 'Grüß 👻',
  kind: 'gems' as const,
  isOpen: true,
  key: Uint8Array.of(1, 255),
  finds: new Map([[7, [{ kind: 'coin' as const, value: 300 }]]]),
});

const hoardRules = defineGame({
  id: 'hoard',
  players: { min: 1, max: 1 },
  frameRate: 1,
  sleeps: () => true,
  state: t.struct({ hoard: hoardSchema }),
  setup: () => ({ hoard: hoardOf(0) }),
  save: {
    format: saveFormat(hoardSchema),
    load: ({ state }, _seat, saved) => void (state.hoard = saved ?? hoardOf(0)),
    of: ({ state }) => state.hoard,
    unload() {},
  },
  commands: {
    add: {
      from: 'player',
      args: count,
      execute: ({ state }, _by, amount) => void (state.hoard.total += amount),
    },
  },
  step() {},
});

export const HOARD: GameBuild = { rules: hoardRules, maps: {}, defaultMap: '', codeHash: 'hoard' };
