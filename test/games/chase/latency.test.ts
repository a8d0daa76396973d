import fc from 'fast-check';
import { Direction } from 'ghostloop/pathfinding';
import { expect, test } from 'vitest';
import rules from '../../../games/chase/rules.ts';
import { FIXED_FRAMES } from '../../../games/chase/rules/ghosts.ts';
import { LAP_FRAMES } from '../../../games/chase/rules/levels.ts';
import { packMoves } from '../../../games/chase/rules/moves.ts';
import { placeOfGhost } from '../../../games/chase/rules/places.ts';
import { routeLeft, type Plan } from '../../../games/chase/rules/planning.ts';
import { FORGIVEN_FRAMES } from '../../../games/chase/rules/runners.ts';
import type { Board } from '../../../games/chase/rules/state.ts';
import { cellAt, field, putGhost, runnerOf, start, wander, type Chase } from './support.ts';

const { up, right, down, left } = Direction;

test('a turn up to four frames late leaves the runner where one on time does', () => {
  const play = (seed: number, frames: number, to: number, wait: number, lateFrames: number) => {
    const room = start({ isAnswered: false });
    // The turn may then be meant for a frame before the level starts.
    room.state.readyFrames = 3;
    wander(room, frames, seed);
    room.advance(lateFrames);
    room.send(0, 'turn', { to }, { lateFrames });
    room.advance(1 + wait - lateFrames);
    // Pellets that it ate on the way it did not mean to go stay eaten.
    return { ...runnerOf(room), score: 0 };
  };
  const frames = fc.oneof(fc.nat(6), fc.nat(80));
  const lateness = fc.integer({ min: 1, max: FORGIVEN_FRAMES });
  fc.assert(
    fc.property(fc.nat(), frames, fc.nat(3), lateness, (seed, before, to, late) => {
      expect(play(seed, before, to, late, late)).toEqual(play(seed, before, to, late, 0));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a turn that is later still is taken as four frames late', () => {
  const [late, later] = [FORGIVEN_FRAMES, 50].map((lateFrames) => {
    const room = start();
    room.advance(6);
    room.send(0, 'turn', { to: right }, { lateFrames });
    room.advance();
    return runnerOf(room);
  });
  expect(later).toEqual(late);
});

function placesOn(room: Chase, board: Board) {
  return [...board.ghosts].map(([id, ghost]) => placeOfGhost(room.world.haunt, board, id, ghost));
}

test.each([
  { name: 'level 1', level: 1 },
  { name: 'top speed', level: 6 },
  { name: 'open ground', level: 2, map: field(30) },
])('predict puts every ghost where the master will, 12 frames on: $name', ({ level, map }) => {
  let frights = 0;
  for (let lead = 0; lead < 40; lead++) {
    const room = start({ map, ghosts: 8 });
    room.state.level = level;
    const runner = Object.assign(runnerOf(room), { shieldFrames: 255 });
    room.advance(20 + 3 * lead);
    const power = room.world.pellets.findLast(({ isPower }) => isPower)?.cell ?? 0;
    if (lead % 2 === 0) {
      const [way = 0] = room.world.floor.exits(power);
      const cell = room.world.floor.neighbor(power, way);
      Object.assign(runner, { cell, steps: lead % 3, heading: way ^ 2, wish: way ^ 2 });
    }
    const scene = room.scene(0);
    for (let frame = 0; frame < FIXED_FRAMES; frame++) {
      room.advance();
      rules.predict?.(scene);
      expect(placesOn(room, scene.view)).toEqual(placesOn(room, room.state));
    }
    if (scene.view.frightFrames > 0) frights++;
  }
  expect(frights).toBeGreaterThanOrEqual(20);
});

test('a late plan is joined where the fixed moves end, unless the ghost went another way', () => {
  const room = start({ map: field(12) });
  const from = cellAt(room, 5, 5);
  const plan: Plan = { ghost: 0, from, mood: 'hunting', route: packMoves([right, right, down]) };
  const joined = (x: number, y: number, ahead: number[], mood = plan.mood) =>
    routeLeft(room.world, { cell: cellAt(room, x, y), ahead: packMoves(ahead), mood }, plan);
  expect(joined(4, 5, [right])).toBe(plan.route);
  expect(joined(5, 5, [right])).toBe(packMoves([right, down]));
  expect(joined(5, 5, [up])).toBeUndefined();
  expect(joined(4, 5, [right], 'frightened')).toBeUndefined();
  // It has come round to the plan's path from the far side, and would have to turn back.
  expect(joined(7, 5, [left])).toBeUndefined();
});

/** Steps the master and one view of it side by side. */
function foreseen(room: Chase, frames: number) {
  const scene = room.scene(0);
  room.advance(frames);
  for (let frame = 0; frame < frames; frame++) rules.predict?.(scene);
  return scene.view;
}

test('a phone foresees the next level, and nobody is caught on the way to it', () => {
  const room = start();
  room.state.eaten.fill(255);
  room.advance();
  const runner = Object.assign(runnerOf(room), { shieldFrames: 0 });
  putGhost(room, 0, runner.cell);
  const view = foreseen(room, LAP_FRAMES + 5);
  expect(room.state).toMatchObject({ level: 2, runners: new Map([[0, { ...runner, lives: 3 }]]) });
  expect(view).toMatchObject({ level: 2, runners: room.state.runners });
  expect(placesOn(room, view)).toEqual(placesOn(room, room.state));
});

test.each([
  { mood: 'hunting', lives: 2, ghostsEaten: 0 },
  { mood: 'frightened', lives: 3, ghostsEaten: 1 },
] as const)('a phone foresees its meeting with a $mood ghost', ({ mood, lives, ghostsEaten }) => {
  const room = start();
  putGhost(room, 0, Object.assign(runnerOf(room), { shieldFrames: 0 }).cell, mood);
  const view = foreseen(room, 4);
  expect(view).toMatchObject({ ghostsEaten, runners: room.state.runners });
  expect(runnerOf(room).lives).toBe(lives);
});
