import { Direction } from 'ghostloop/pathfinding';
import { expect, test } from 'vitest';
import { targetOf } from '../../../games/chase/ai/personalities.ts';
import { homeOf } from '../../../games/chase/rules/maze.ts';
import { moveAt } from '../../../games/chase/rules/moves.ts';
import type { Mood } from '../../../games/chase/rules/state.ts';
import {
  cellAt,
  defaultMap,
  field,
  ghostOf,
  mazeOf,
  putGhost,
  runnerOf,
  start,
} from './support.ts';

const deadEnds = mazeOf('#########', '#P..#..G#', '#.#...#.#', '#.###.#G#', '#########');
const MAPS = [
  { name: 'the default maze', map: defaultMap },
  { name: 'open ground', map: field(24) },
  { name: 'dead ends', map: deadEnds },
];

test('each personality has a target of its own', () => {
  const room = start({ map: field(30) });
  const at = (x: number, y: number) => cellAt(room, x, y);
  const prey = [{ cell: at(15, 15), heading: Direction.right }];
  const targets = (cell: number, mood: Mood = 'hunting', isScattering = false) =>
    [0, 1, 2, 3].map((id) =>
      targetOf(room.world, id, { cell, heading: 0, mood }, { prey, isScattering, pack: undefined }),
    );
  const { corners } = room.world;
  expect(targets(at(15, 20))).toEqual([at(15, 15), at(21, 15), at(12, 15), corners[3]]);
  expect(targets(at(15, 16))[2]).toBe(at(15, 15));
  expect(targets(at(15, 28))[3]).toBe(at(15, 15));
  expect(targets(at(15, 20), 'hunting', true)).toEqual(corners);
  expect(targets(at(5, 25), 'frightened')[0]).toBe(at(1, 29));
});

test.each(MAPS)('with no task answered, ghosts keep moving on the floor: $name', ({ map }) => {
  const room = start({ map, ghosts: 16, isAnswered: false, endless: true });
  Object.assign(runnerOf(room), { downFrames: 255 });
  if (room.world.hasHouse) putGhost(room, 0, cellAt(room, 1, 1));
  const { haunt } = room.world;
  for (let move = 0; move < 60; move++) {
    const before = [...room.state.ghosts.values()].map(({ cell }) => cell);
    room.advance(4);
    const astray = before.filter((cell, id) =>
      haunt.exits(cell).every((way) => haunt.neighbor(cell, way) !== ghostOf(room, id).cell),
    );
    expect(astray).toEqual([]);
  }
});

test.each([
  { brain: 'classic', ghosts: 4 },
  { brain: 'classic', ghosts: 64 },
  { brain: 'hunter', ghosts: 4 },
] as const)('$ghosts $brain ghosts leave the house in turn, and never turn back', (options) => {
  const room = start({ ...options, endless: true });
  const { floor } = room.world;
  const outside = () => [...room.state.ghosts.values()].filter(({ cell }) => floor.isOpen(cell));
  const counts: number[] = [];
  for (let frame = 0; frame < 220; frame++) {
    room.advance();
    counts.push(outside().length);
    const turningBack = outside().filter(
      ({ ahead }) => moveAt(ahead, 1) === (moveAt(ahead, 0) ^ 2),
    );
    expect(turningBack).toEqual([]);
  }
  expect(counts[60]).toBeGreaterThan(0);
  expect(counts[60]).toBeLessThan(options.ghosts);
  expect(counts.at(-1)).toBe(options.ghosts);
});

test.each(MAPS)('an eaten ghost gets home from anywhere, and hunts again: $name', ({ map }) => {
  const room = start({ map, ghosts: 600, endless: true });
  const { floor, haunt } = room.world;
  const cells = [...map.tiles.keys()].filter((cell) => floor.isOpen(cell));
  room.setConnected(0, false);
  room.state.levelFrames = 200;
  const out = new Set(room.state.ghosts.keys());
  for (const id of out) putGhost(room, id, cells[id % cells.length] ?? 0, 'eaten');
  for (let frame = 0; frame < 300 && out.size > 0; frame++) {
    room.advance();
    for (const id of out) {
      if (ghostOf(room, id).mood === 'eaten') continue;
      expect(haunt.leastMoves(ghostOf(room, id).cell, homeOf(room.world, id))).toBe(0);
      out.delete(id);
    }
  }
  expect([...out]).toEqual([]);
});

test.each(MAPS)('ghosts catch a runner that stands still: $name', ({ map }) => {
  const room = start({ map });
  room.advance(390);
  expect(runnerOf(room).lives).toBeLessThan(3);
});
