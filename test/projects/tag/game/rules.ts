import { defineGame, option, t } from 'ghostloop';

export const SIZE = 20;
const spot = t.struct({ x: t.int({ max: SIZE - 1 }), y: t.int({ max: SIZE - 1 }) });
const player = t.struct({ at: spot, tagged: t.int({ min: 0 }) });
const stride = t.struct({ x: t.int({ min: -1, max: 1 }), y: t.int({ min: -1, max: 1 }) });
const isInside = (value: number) => value >= 0 && value < SIZE;

export default defineGame({
  id: 'tag',
  players: { min: 1, max: 4 },
  frameRate: 20,
  options: { tags: option.int({ min: 1, max: 1000, default: 1000 }) },
  state: t.struct({ players: t.map(player), it: spot }),
  setup: ({ random }) => ({ players: new Map(), it: { x: random.below(SIZE), y: SIZE - 1 } }),
  join: ({ state }, seat) => void state.players.set(seat, { at: { x: seat, y: 0 }, tagged: 0 }),
  leave: ({ state }, seat) => void state.players.delete(seat),
  commands: {
    walk: {
      from: 'player',
      args: stride,
      isValid({ state }, by, { x, y }) {
        const at = state.players.get(by.seat)?.at ?? state.it;
        return (isInside(at.x + x) && isInside(at.y + y)) || 'That is off the field.';
      },
      execute({ state }, by, { x, y }) {
        const walker = state.players.get(by.seat);
        if (walker) walker.at = { x: walker.at.x + x, y: walker.at.y + y };
      },
    },
    pounce: { from: 'task', args: spot, execute: ({ state }, _by, to) => void (state.it = to) },
  },
  tasks: {
    chase: {
      input: t.struct({ from: spot, to: spot }),
      due: ({ state: { it, players } }) =>
        [...players.values()]
          .slice(0, 1)
          .map(({ at }) => ({ key: 0, input: { from: it, to: at } })),
    },
  },
  step(room) {
    for (const each of room.state.players.values()) {
      if (each.at.x !== room.state.it.x || each.at.y !== room.state.it.y) continue;
      each.at = { x: room.random.below(SIZE), y: room.random.below(SIZE) };
      if (++each.tagged >= room.options.tags) room.end();
    }
  },
  score: ({ state }, seat) => state.players.get(seat)?.tagged,
  script: (_scene, random) => ({ name: 'walk', args: { x: random.below(3) - 1, y: 1 } }),
});
