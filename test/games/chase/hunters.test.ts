import { Random } from 'ghostloop';
import { expect, test } from 'vitest';
import { encode } from '../../../engine/schema/codec.ts';
import { cutOff } from '../../../games/chase/ai/hunting.ts';
import { Vicinity } from '../../../games/chase/ai/vicinity.ts';
import rules from '../../../games/chase/rules.ts';
import { MAX_LONERS, MAX_SEARCHES } from '../../../games/chase/rules/askers.ts';
import { packOf } from '../../../games/chase/rules/pack.ts';
import { brief, briefingSchema, huntsDue, routesDue } from '../../../games/chase/rules/planning.ts';
import type { ChaseRoom, Options } from '../../../games/chase/rules/state.ts';
import { framesToCatch } from '../../bench/hunters-match.ts';
import { field, present, start, wander, type Chase } from './support.ts';

function asRoom(room: Chase, brain: Options['brain']): ChaseRoom {
  const { state, world, frame } = room;
  const options = { ...room.scene(0).options, brain };
  return {
    state,
    world,
    frame,
    options,
    random: new Random(1),
    seats: new Map(),
    end() {},
    publish() {},
  };
}

test('hunters catch a fleeing player that classic ghosts do not', () => {
  const capFrames = 400;
  const isCaught = (brain: Options['brain'], seed: number) =>
    framesToCatch({ brain, seed, capFrames }) < capFrames;
  const seed = present([1, 3, 4, 7].find((each) => isCaught('hunter', each)));
  expect(isCaught('classic', seed)).toBe(false);
});

test('among 4,096 hunters only a few search, the rest take routes, and the briefing stays small', () => {
  const room = start({ map: field(40), ghosts: 4096, players: 4, isAnswered: false });
  room.advance();
  const [hunters, classic] = [asRoom(room, 'hunter'), asRoom(room, 'classic')];
  expect(huntsDue(hunters)).toHaveLength(MAX_SEARCHES);
  const keys = [...huntsDue(hunters), ...routesDue(hunters)].map(({ key }) => key);
  expect(new Set(keys).size).toBe(MAX_SEARCHES + MAX_LONERS);
  expect(encode(briefingSchema, brief(hunters)).length).toBeLessThan(200 + room.state.eaten.length);
  expect([huntsDue(classic), brief(classic).pack]).toEqual([[], undefined]);
});

test('hunters do not search when scattering, frightened or far away', () => {
  const room = start({ map: field(100), ghosts: 4096, isAnswered: false });
  room.advance(20);
  const searches = () => huntsDue(asRoom(room, 'hunter')).length;
  expect(searches()).toBeGreaterThan(0);
  room.state.levelFrames = 450;
  expect(searches()).toBe(0);
  room.state.levelFrames = 0;
  const eye = present(room.state.runners.get(0)).cell;
  for (const ghost of room.state.ghosts.values()) {
    if (room.world.haunt.leastMoves(ghost.cell, eye) <= 20) ghost.mood = 'frightened';
  }
  expect(searches()).toBe(0);
});

test('a search on open ground is bounded, and owes nothing to the searches before it', () => {
  const room = start({ map: field(100), ghosts: 4096, players: 4, isAnswered: false });
  room.advance(30);
  const pack = packOf(room.state, room.world);
  const used = new Vicinity(room.world.floor);
  const hunts = huntsDue(asRoom(room, 'hunter'));
  expect(hunts.length).toBeGreaterThan(1);
  for (const { input } of hunts.slice(0, 3)) {
    const fresh = new Vicinity(room.world.floor);
    const move = present(cutOff(room.world, fresh, input, pack));
    expect([cutOff(room.world, used, input, pack), used.work]).toEqual([move, fresh.work]);
    expect(fresh.work).toBeLessThan(225_000);
  }
});

test('the script has a turn on every call, whatever has become of its runner', () => {
  const room = start({ ghosts: 32, endless: true });
  const random = new Random(1);
  let downFrames = 0;
  wander(room, 300, 1, () => {
    if (room.state.runners.get(0)?.downFrames) downFrames++;
    expect(rules.script?.(room.scene(0), random)?.name).toBe('turn');
  });
  expect(downFrames).toBeGreaterThan(0);
});
