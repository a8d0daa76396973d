import fc from 'fast-check';
import { AStar, Direction, Grid, NO_CELL } from 'ghostloop/pathfinding';
import { describe, expect, it } from 'vitest';

const gridOf = (rows: string[], wraps = false) =>
  new Grid(
    { width: rows[0]?.length ?? 0, height: rows.length, wraps },
    (cell) => rows.join('')[cell] !== '#',
  );

/** Relaxes every edge until nothing changes, with no code of the pathfinder's. */
function plainDistance(open: boolean[], width: number, wraps: boolean, from: number, to: number) {
  const height = open.length / width;
  const distances = open.map((isOpen, cell) => (isOpen && cell === from ? 0 : Infinity));
  for (let round = 0; round < open.length; round++) {
    for (const [cell, isOpen] of open.entries()) {
      for (const [across, down] of [
        [0, 1],
        [1, 0],
        [0, -1],
        [-1, 0],
      ] as const) {
        const [x, y] = [(cell % width) + across, Math.floor(cell / width) + down];
        if (!isOpen || (!wraps && (x < 0 || y < 0 || x >= width || y >= height))) continue;
        const other = ((y + height) % height) * width + ((x + width) % width);
        distances[cell] = Math.min(distances[cell] ?? Infinity, (distances[other] ?? Infinity) + 1);
      }
    }
  }
  return distances[to];
}

describe('A*', () => {
  it('finds a shortest path or none, on any grid, with and without tunnels', () => {
    const grids = fc
      .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 }))
      .chain(([width, height]) =>
        fc.record({
          width: fc.constant(width),
          wraps: fc.boolean(),
          open: fc.array(fc.constantFrom(true, true, true, false), {
            minLength: width * height,
            maxLength: width * height,
          }),
          queries: fc.array(fc.tuple(fc.nat(width * height - 1), fc.nat(width * height - 1)), {
            maxLength: 4,
          }),
        }),
      );
    const property = fc.property(grids, ({ width, wraps, open, queries }) => {
      const grid = new Grid(
        { width, height: open.length / width, wraps },
        (cell) => open[cell] === true,
      );
      const aStar = new AStar(grid);
      for (const [from, to] of queries) {
        const path = aStar.findPath(from, to);
        expect(path?.length ?? Infinity).toBe(plainDistance(open, width, wraps, from, to));
        expect(path?.reduce((cell, direction) => grid.neighbor(cell, direction), from) ?? to).toBe(
          to,
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('goes the long way round when it may not turn back', () => {
    const aStar = new AStar(gridOf(['...', '.#.', '...']));
    expect(aStar.findPath(1, 0)).toEqual([Direction.left]);
    expect(aStar.findPath(1, 0, { notFirst: Direction.left })).toHaveLength(7);
  });

  it('takes a tunnel only on a map that wraps', () => {
    expect(gridOf(['.#.'], true).neighbor(0, Direction.left)).toBe(2);
    expect(gridOf(['.#.']).neighbor(0, Direction.left)).toBe(NO_CELL);
  });
});
