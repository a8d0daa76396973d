import { expect, test } from 'vitest';
import { FlowField, Grid } from '../../engine/pathfinding/index.ts';
import { Tile } from '../../engine/world/grid-map.ts';
import { generateMaze } from '../../infra/maps/generate-maze.ts';

function survey(width: number, height: number, loops?: number) {
  const map = generateMaze({ width, height, seed: width * height, loops });
  const grid = new Grid(map, (cell) => map.tiles[cell] !== Tile.wall);
  const cells = [...map.tiles.keys()].filter((cell) => grid.isOpen(cell));
  const field = new FlowField(grid).spread(width + 1);
  const exits = cells.map((cell) => grid.exits(cell).length);
  return {
    cutOff: cells.filter((cell) => field.movesFrom(cell) === -1).length,
    onBorder: cells.filter(
      (cell) => grid.x(cell) % (width - 1) === 0 || grid.y(cell) % (height - 1) === 0,
    ).length,
    deadEnds: exits.filter((count) => count === 1).length,
    cycles: exits.reduce((sum, count) => sum + count) / 2 - cells.length + 1,
  };
}

test.each([
  [5, 5],
  [6, 5],
  [5, 40],
  [32, 18],
  [101, 77],
])('a maze of %i by %i is joined and closed, with no dead end', (width, height) => {
  expect(survey(width, height)).toMatchObject({ cutOff: 0, onBorder: 0, deadEnds: 0 });
});

test('fewer loops leave more dead ends, down to a tree', () => {
  const tree = survey(61, 61, 0);
  expect(tree).toMatchObject({ cutOff: 0, cycles: 0 });
  expect(survey(61, 61, 0.5).deadEnds).toSatisfy(
    (count: number) => count > 0 && count < tree.deadEnds,
  );
});

test('the seed decides the maze', () => {
  const maze = (seed: number) => generateMaze({ width: 21, height: 21, seed });
  expect(maze(7)).toEqual(maze(7));
  expect(maze(7)).not.toEqual(maze(8));
});

test.each([{ width: 4 }, { height: 2049 }, { seed: 0.5 }, { loops: 2 }])('%j is refused', (bad) => {
  expect(() => generateMaze({ width: 9, height: 9, seed: 1, ...bad })).toThrow(/Give a/);
});
