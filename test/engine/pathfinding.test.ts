import fc from 'fast-check';
import { Random } from 'ghostloop';
import {
  AStar,
  Direction,
  FlowField,
  Grid,
  NO_CELL,
  Pathfinder,
  stepX,
  stepY,
  UNREACHED,
} from 'ghostloop/pathfinding';
import { describe, expect, it, vi } from 'vitest';

const gridOf = (rows: string[], wraps = false) => {
  const text = rows.join('');
  const shape = { width: rows[0]?.length ?? 0, height: rows.length, wraps };
  return new Grid(shape, (cell) => text[cell] !== '#');
};

/** A random map, with its own idea of a move and a plain Dijkstra that share no code with ours. */
function specimen(width: number, height: number, wraps: boolean, wallShare: number, seed: number) {
  const random = new Random(seed);
  const open = Array.from({ length: width * height }, () => random.fraction() >= wallShare);
  const costs = open.map(() => 0.5 + random.below(8) / 2);
  const shifted = (cell: number, across: number, down: number) => {
    const [x, y] = [(cell % width) + across, Math.floor(cell / width) + down];
    if (!wraps && (x < 0 || y < 0 || x >= width || y >= height)) return undefined;
    const next = ((y + height) % height) * width + ((x + width) % width);
    return open[next] && next !== cell ? next : undefined;
  };
  const move = (cell: number, direction: number) => {
    const [across, down] = [stepX(direction), stepY(direction)];
    const corners = direction < 4 ? [] : [shifted(cell, across, 0), shifted(cell, 0, down)];
    return corners.includes(undefined) ? undefined : shifted(cell, across, down);
  };
  const costOf = (next: number, direction: number, isWeighted: boolean) =>
    (direction < 4 ? 1 : Math.SQRT2) * (isWeighted ? (costs[next] ?? 1) : 1);

  function dijkstra(from: number, directions = 4, isWeighted = false) {
    const lengths = new Map<number, number>();
    const frontier = new Map<number, number>(open[from] ? [[from, 0]] : []);
    while (frontier.size > 0) {
      const [cell, length] = [...frontier].reduce((best, each) =>
        each[1] < best[1] ? each : best,
      );
      frontier.delete(cell);
      lengths.set(cell, length);
      for (let direction = 0; direction < directions; direction++) {
        const next = move(cell, direction);
        if (next === undefined || lengths.has(next)) continue;
        const through = length + costOf(next, direction, isWeighted);
        frontier.set(next, Math.min(through, frontier.get(next) ?? Infinity));
      }
    }
    return lengths;
  }

  /** What a path costs; NaN if it is blocked or ends elsewhere. */
  function walk(from: number, to: number, path: number[] | undefined, isWeighted = false) {
    if (path === undefined) return undefined;
    let [cell, length] = [from, 0];
    for (const direction of path) {
      const next = move(cell, direction);
      if (next === undefined) return NaN;
      [cell, length] = [next, length + costOf(next, direction, isWeighted)];
    }
    return cell === to ? length : NaN;
  }

  const grid = new Grid({ width, height, wraps }, (cell) => open[cell] === true);
  return { grid, costs, dijkstra, walk, anyCell: () => random.below(open.length) };
}

function forAnyGrid(numRuns: number, check: (map: ReturnType<typeof specimen>) => void) {
  const side = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 24 }));
  const wallShare = fc.constantFrom(0, 0.03, 0.1, 0.2, 0.3, 0.4);
  const property = fc.property(side, side, fc.boolean(), wallShare, fc.nat(), (...traits) =>
    check(specimen(...traits)),
  );
  fc.assert(property, { seed: 1, numRuns });
}

describe('on any grid, with and without tunnels, as a plain Dijkstra does', () => {
  it('Pathfinder finds a shortest path to every cell, or none', () => {
    forAnyGrid(1500, ({ grid, dijkstra, walk, anyCell }) => {
      const [finder, from] = [new Pathfinder(grid), anyCell()];
      const lengths = dijkstra(from);
      const cells = Array.from({ length: grid.cellCount }, (_, cell) => cell);
      const expected = cells.map((to) => lengths.get(to)).join();
      expect(cells.map((to) => walk(from, to, finder.findPath(from, to))).join()).toBe(expected);
      expect(cells.map((to) => finder.findLength(to, from)).join()).toBe(expected);
    });
  });

  it("a path's start and its waypoints agree with the whole path", () => {
    forAnyGrid(300, ({ grid, anyCell }) => {
      const [finder, from, to] = [new Pathfinder(grid), anyCell(), anyCell()];
      const path = finder.findPath(from, to);
      expect(finder.findPath(from, to, 3)).toEqual(path?.slice(0, 3));
      const cells = [from];
      for (const direction of path ?? []) cells.push(grid.neighbor(cells.at(-1) ?? 0, direction));
      const waypoints = finder.findWaypoints(from, to);
      expect(waypoints).toEqual(path && cells.filter((cell) => waypoints?.includes(cell)));
      const turns = cells.filter((_, index) => path?.[index] !== path?.[index - 1]);
      expect(waypoints ?? []).toEqual(expect.arrayContaining(turns));
    });
  });

  it.each([
    [4, false],
    [4, true],
    [8, false],
    [8, true],
  ])('AStar finds a cheapest path by %i moves, with costs: %s', (directions, isWeighted) => {
    forAnyGrid(200, ({ grid, costs, dijkstra, walk, anyCell }) => {
      const aStar = new AStar(grid, { diagonals: directions === 8, ...(isWeighted && { costs }) });
      const from = anyCell();
      const lengths = dijkstra(from, directions, isWeighted);
      for (const to of Array.from({ length: 8 }, anyCell)) {
        const found = [
          walk(from, to, aStar.findPath(from, to), isWeighted),
          aStar.findLength(from, to),
        ];
        for (const length of found) expect(length ?? -1).toBeCloseTo(lengths.get(to) ?? -1, 9);
      }
    });
  });

  it('a flow field leads every cell within its reach to the target', () => {
    forAnyGrid(200, ({ grid, dijkstra, walk, anyCell }) => {
      const target = anyCell();
      const field = new FlowField(grid).spread(anyCell()).spread(target, 9);
      const lengths = dijkstra(target);
      const cells = Array.from({ length: grid.cellCount }, (_, cell) => cell);
      const expected = cells
        .map((cell) => lengths.get(cell) ?? 10)
        .map((moves) => (moves > 9 ? UNREACHED : moves));
      expect(cells.map((cell) => walk(cell, target, field.pathFrom(cell)) ?? UNREACHED)).toEqual(
        expected,
      );
    });
  });
});

it('"no path" is answered without a search', () => {
  const grid = gridOf(['....#.', '....#.', '....#.']);
  const finders = [new AStar(grid), new Pathfinder(grid)];
  const looks = [vi.spyOn(grid, 'neighbor'), vi.spyOn(grid, 'leastMoves')];
  const ask = (to: number) => finders.map((finder) => finder.findPath(0, to));
  expect([5, 4, -1, 99].flatMap(ask)).toEqual(Array.from({ length: 8 }));
  expect(looks.map(({ mock }) => mock.calls.length)).toEqual([0, 0]);
  ask(3);
  expect(looks.map(({ mock }) => mock.calls.length)).not.toContain(0);
});

it('a path of more moves than a landmark can count is still the shortest', () => {
  const side = 401;
  const isOpen = (cell: number) => {
    const [x, y] = [cell % side, Math.floor(cell / side)];
    return y % 2 === 0 || x === (y % 4 === 1 ? side - 1 : 0);
  };
  const finder = new Pathfinder(new Grid({ width: side, height: side, wraps: false }, isOpen));
  expect(finder.findLength(0, side * side - 1)).toBe(201 * 400 + 400);
});

describe('AStar', () => {
  const ring = gridOf(['...', '.#.', '...']);

  it('goes the long way round when it may not turn back, unless that is too long', () => {
    const [aStar, notFirst] = [new AStar(ring), Direction.left];
    expect(aStar.findPath(1, 0)).toEqual([Direction.left]);
    expect(aStar.findPath(1, 0, { notFirst, maxLength: 7 })).toHaveLength(7);
    expect(aStar.findPath(1, 0, { notFirst, maxLength: 6 })).toBeUndefined();
  });

  it.each([0, -1, NaN, Infinity])('refuses a cost of %s, and names the cell', (cost) => {
    const costs = [1, 1, cost, 1, 0, 1, 1, 1, 1];
    expect(() => new AStar(ring, { costs })).toThrow(`Cell 2 costs ${cost}.`);
  });
});

it('a tunnel is open only on a map that wraps', () => {
  expect(gridOf(['.#.'], true).neighbor(0, Direction.left)).toBe(2);
  expect(gridOf(['.#.']).neighbor(0, Direction.left)).toBe(NO_CELL);
});

it('each direction steps the way that its name says', () => {
  for (const [name, direction] of Object.entries(Direction)) {
    const towards = (less: RegExp, more: RegExp) =>
      Number(more.test(name)) - Number(less.test(name));
    expect([stepX(direction), stepY(direction)]).toEqual([
      towards(/left/i, /right/i),
      towards(/up/, /down/),
    ]);
  }
});
