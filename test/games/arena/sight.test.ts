import { Random, Vec, type ReadonlyVec } from 'ghostloop';
import type { Grid } from 'ghostloop/pathfinding';
import { expect, test } from 'vitest';
import { encode } from '../../../engine/schema/codec.ts';
import rules from '../../../games/arena/rules.ts';
import { isVisible } from '../../../games/arena/rules/fighters.ts';
import { buildFloor, isClear, middleOf } from '../../../games/arena/rules/floor.ts';
import { SIGHT, TILE } from '../../../games/arena/rules/measures.ts';
import { viewFrom } from '../../../games/arena/rules/sight.ts';
import { stateSchema, viewSchema, type State } from '../../../games/arena/rules/state.ts';
import { present } from '../chase/support.ts';
import { defaultMap, fighterOf, playScript, start, type Arena } from './support.ts';

/** The slow way: clips the line to each wall's square. One that only touches a corner is blocked. */
function meetsWall(grid: Grid, from: ReadonlyVec, to: ReadonlyVec): boolean {
  const span = (axis: 'x' | 'y', tile: number) =>
    [tile, tile + 1]
      .map((edge) => (edge * TILE - from[axis] - 0.5) / (to[axis] - from[axis]))
      .toSorted((a, b) => a - b);
  const tiles = (axis: 'x' | 'y') => {
    const first = Math.floor(Math.min(from[axis], to[axis]) / TILE);
    const last = Math.floor(Math.max(from[axis], to[axis]) / TILE);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  };
  return tiles('x').some((x) =>
    tiles('y').some((y) => {
      if (grid.isOpen(y * grid.width + x)) return false;
      const [[inX = 0, outX = 0], [inY = 0, outY = 0]] = [span('x', x), span('y', y)];
      return Math.max(inX, inY, 0) <= Math.min(outX, outY, 1);
    }),
  );
}

const sees = (room: Arena, place: ReadonlyVec) =>
  Vec.isWithin(fighterOf(room), place, SIGHT) &&
  !meetsWall(room.world.grid, fighterOf(room), place);

const roomWith = ({ world, frame, seats }: Arena, state: State) => ({
  state,
  world,
  frame,
  seats,
  options: { bots: 0, seats: 16, minutes: 3, endless: false },
  random: new Random(1),
  end() {},
  publish() {},
});

test('a line of sight agrees with geometry, both ways, also through corners', () => {
  const { grid, cells } = buildFloor(defaultMap);
  const random = new Random(1);
  const offset = () => random.pick([0, 0, -32, 31, random.between(-32, 31)]);
  const point = () => Vec.add(middleOf(grid, random.pick(cells)), { x: offset(), y: offset() });
  const pairs = Array.from({ length: 30_000 }, () => [point(), point()] as const);
  const near = pairs.filter(([from, to]) => Vec.isWithin(from, to, SIGHT));
  const wrong = near.filter(([from, to]) =>
    [isClear(grid, from, to), isClear(grid, to, from)].includes(meetsWall(grid, from, to)),
  );
  expect(near.length).toBeGreaterThan(2000);
  expect(wrong).toEqual([]);
});

test('a view holds all that is in sight, and its bytes depend on nothing that is not', () => {
  const room = start({ map: defaultMap, bots: 112, thinks: true });
  const totals = { others: 0, shots: 0, pickups: 0 };
  playScript(room, 300, () => {
    if (room.frame % 5 !== 0) return;
    const { view } = room.scene(0);
    const { fighters, shots, pads } = room.state;
    const inSight = {
      others: [...fighters].filter(
        ([seat, each]) => seat > 0 && isVisible(each) && sees(room, each),
      ),
      shots: [...shots].filter(([, shot]) => sees(room, shot)),
      pickups: [...room.world.pads.entries()].filter(
        ([index, pad]) => pads[index]?.waitFrames === 0 && sees(room, pad),
      ),
    };
    for (const part of ['others', 'shots', 'pickups'] as const) {
      expect(new Set(view[part].keys())).toEqual(new Set(inSight[part].map(([key]) => key)));
      totals[part] += view[part].size;
    }

    const blanked = stateSchema.clone(room.state);
    for (const [seat, fighter] of blanked.fighters) {
      if (seat > 0 && !view.others.has(seat)) Object.assign(fighter, { x: 0, y: 0, aim: 0 });
      if (seat > 0) Object.assign(fighter, { past: { x: 0, y: 0 }, trail: 0, reloadFrames: 0 });
    }
    for (const key of shots.keys()) if (!view.shots.has(key)) blanked.shots.delete(key);
    for (const [index, pad] of blanked.pads.entries()) {
      if (!view.pickups.has(index)) pad.waitFrames = 1;
    }
    expect(encode(viewSchema, viewFrom(roomWith(room, blanked), 0))).toEqual(
      encode(viewSchema, view),
    );
  });
  expect(Math.min(...Object.values(totals))).toBeGreaterThan(5);
});

test('an operator sees the whole map, and there are no spectators', () => {
  const room = start({ map: defaultMap, bots: 40 });
  const view = present(rules.view?.forOperators?.(roomWith(room, room.state)));
  expect(view.others.size).toBe(41);
  expect(view.own).toBeUndefined();
  expect(rules.view).not.toHaveProperty('forSpectators');
});
