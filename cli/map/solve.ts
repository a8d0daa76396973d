import { AStar, Grid } from '../../engine/pathfinding/index.ts';
import { Tile, type GridMap } from '../../engine/world/grid-map.ts';
import type { Query } from '../../infra/maps/scenario.ts';

/** The shortest length of each query by a scenario's rules, or null where there is no path. */
export function solveQueries(map: GridMap, queries: readonly Query[]): (number | null)[] {
  const { width, height, tiles } = map;
  const grid = new Grid({ width, height, wraps: false }, (cell) => tiles[cell] !== Tile.wall);
  const finder = new AStar(grid, { diagonals: true });
  return queries.map(({ from, to }) => finder.findLength(from, to) ?? null);
}
