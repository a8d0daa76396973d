import { Random } from 'ghostloop';
import { FlowField } from 'ghostloop/pathfinding';
import { expect, test } from 'vitest';
import { Ways } from '../../../games/chase/ai/ways.ts';
import { askersIn, MAX_LONERS, MAX_MARCHERS } from '../../../games/chase/rules/askers.ts';
import { buildMaze } from '../../../games/chase/rules/maze.ts';
import { MAX_MOVES } from '../../../games/chase/rules/moves.ts';
import { SIGHT_TILES } from '../../../games/chase/rules/sight.ts';
import { generateMaze } from '../../../infra/maps/generate-maze.ts';
import { field, runnerOf, start } from './support.ts';

const winding = generateMaze({ width: 151, height: 151, seed: 1, loops: 0 });

test.each([
  { name: 'a winding maze', map: winding },
  { name: 'open ground', map: field(300) },
])('on $name, a crowd closes in by nearly every move that it makes', ({ map }) => {
  const room = start({ map, ghosts: 300, players: 4, endless: true });
  // With every runner down at once, the crowd would have nobody to close in on.
  for (const runner of room.state.runners.values()) runner.shieldFrames = 255;
  room.advance(60);
  const field = new FlowField(room.world.haunt).spread(runnerOf(room).cell);
  const far = [...room.state.ghosts.values()].filter(({ cell }) => field.movesFrom(cell) > 100);
  const meanMoves = () =>
    far.reduce((sum, { cell }) => sum + field.movesFrom(cell), 0) / far.length;
  const before = meanMoves();
  room.advance(160);
  // A ghost makes a move in four frames.
  expect(before - meanMoves()).toBeGreaterThan(0.9 * 40);
});

test('however many ghosts there are, a frame asks for a bounded number of plans, each once', () => {
  const room = start({ map: field(40), ghosts: 4096, players: 4, isAnswered: false });
  room.advance(3);
  const { state, world, frame } = room;
  const rest = {
    options: room.scene(0).options,
    random: new Random(1),
    seats: new Map(),
    end() {},
    publish() {},
  };
  const { loners, crowd } = askersIn({ state, world, frame: frame & ~15, ...rest });
  expect([loners.length, crowd.length]).toEqual([MAX_LONERS, MAX_MARCHERS]);
  expect(new Set([...loners, ...crowd].map(({ id }) => id)).size).toBe(MAX_LONERS + MAX_MARCHERS);
});

test.each([1, 64])('%i converging paths all lead straight for their target', (count) => {
  const { haunt, homes, starts } = buildMaze(winding);
  const [target = 0] = starts;
  const field = new FlowField(haunt).spread(target);
  const cells = homes.filter((_, index) => index % 100 === 0).slice(0, count);
  const paths = new Ways(haunt, target).converging(cells, target);
  expect(paths).toEqual(cells.map((cell) => field.pathFrom(cell, MAX_MOVES)));
});

test('a player is sent the ghosts in sight, and no others', () => {
  const room = start({ map: field(200), ghosts: 2048 });
  const { haunt } = room.world;
  const eye = runnerOf(room).cell;
  const near = [...room.state.ghosts].filter(
    ([, { cell }]) =>
      Math.max(haunt.rowsBetween(cell, eye), haunt.columnsBetween(cell, eye)) <= SIGHT_TILES,
  );
  expect([...room.scene(0).view.ghosts.keys()]).toEqual(near.map(([id]) => id));
  expect(near.length).toBeGreaterThan(20);
  expect(near.length).toBeLessThan(400);
});
