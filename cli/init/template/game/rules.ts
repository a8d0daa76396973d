import { defineGame, t, type Infer, type Random } from 'ghostloop';

export const SIZE = 150;
export const FRAMES = 60 * 20;
const spot = t.struct({ x: t.int({ max: SIZE }), y: t.int({ max: SIZE }) });
const bear = t.struct({ at: spot, goal: spot, honey: t.int() });
const state = t.struct({ bears: t.map(bear), bees: t.list(spot), pot: spot });
export type Spot = Infer<typeof spot>;

const anywhere = (random: Random) => ({ x: random.below(SIZE), y: random.below(SIZE) });
const swarm = (random: Random) => [anywhere(random), anywhere(random), anywhere(random)];
const newBear = (at: Spot, honey = 0) => ({ at, goal: at, honey });
const touch = (a: Spot, b: Spot) => Math.abs(a.x - b.x) < 8 && Math.abs(a.y - b.y) < 8;
export function towards(from: Spot, to: Spot, pace: number): Spot {
  const limit = (gap: number) => Math.max(-pace, Math.min(pace, gap));
  return { x: from.x + limit(to.x - from.x), y: from.y + limit(to.y - from.y) };
}

export default defineGame({
  id: 'honey',
  title: 'Honey',
  players: { min: 1, max: 4 },
  frameRate: 20,
  state,
  setup: ({ random }) => ({ bears: new Map(), bees: swarm(random), pot: anywhere(random) }),
  join: ({ state, random }, seat) => state.bears.set(seat, newBear(anywhere(random))),
  leave: ({ state }, seat) => state.bears.delete(seat),
  commands: {
    walk: {
      from: 'player',
      args: spot,
      execute: ({ state }, by, goal) => Object.assign(state.bears.get(by.seat) ?? {}, { goal }),
    },
    fly: { from: 'task', args: t.list(spot), execute: ({ state }, _by, to) => (state.bees = to) },
  },
  tasks: { hunt: { input: state, due: ({ state }) => [{ key: 0, input: state }] } },
  step(room) {
    const { state, random } = room;
    for (const [seat, bear] of state.bears) {
      bear.at = towards(bear.at, bear.goal, 2);
      if (touch(bear.at, state.pot)) [bear.honey, state.pot] = [bear.honey + 1, anywhere(random)];
      const isStung = state.bees.some((bee) => touch(bear.at, bee));
      if (isStung) state.bears.set(seat, newBear(anywhere(random), Math.floor(bear.honey / 2)));
    }
    if (room.frame >= FRAMES) room.end();
  },
  score: ({ state }, seat) => state.bears.get(seat)?.honey,
  script: ({ view }) => ({ name: 'walk', args: view.pot }),
});
