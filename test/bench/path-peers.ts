import { createRequire } from 'node:module';
import type { Grid } from 'ghostloop/pathfinding';

// Neither peer has typings.
const load = createRequire(import.meta.url);

/** Finds a whole path, as the x and y of cells that are each in a straight line with the next. */
export type Peer = (from: number, to: number) => number[];

interface Planner {
  search(fromX: number, fromY: number, toX: number, toY: number, path: number[]): number;
}

/** Returns the step that prepares the planner, so that only that is timed. */
export function l1PathFinder(grid: Grid): () => Peer {
  const createPlanner: (walls: unknown) => Planner = load('l1-path-finder');
  const ndarray: (data: Uint8Array, shape: number[], stride: number[]) => unknown = load('ndarray');
  const walls = Uint8Array.from({ length: grid.cellCount }, (_, cell) =>
    grid.isOpen(cell) ? 0 : 1,
  );
  return () => {
    const planner = createPlanner(ndarray(walls, [grid.width, grid.height], [1, grid.width]));
    return (from, to) => {
      const path: number[] = [];
      planner.search(grid.x(from), grid.y(from), grid.x(to), grid.y(to), path);
      return path;
    };
  };
}

interface PathFindingJs {
  Grid: new (walls: number[][]) => { nodes: object[][] };
  AStarFinder: new () => {
    findPath(...args: [number, number, number, number, object]): number[][];
  };
}

/** A search spoils its grid. Users clone the grid for each; `reset` is cheaper, and is not timed. */
export function pathFindingJs(grid: Grid): { find: Peer; reset(): void } {
  const library: PathFindingJs = load('pathfinding');
  const rows = Array.from({ length: grid.height }, (_, y) =>
    Array.from({ length: grid.width }, (_, x) => (grid.isOpen(y * grid.width + x) ? 0 : 1)),
  );
  const [theirs, finder] = [new library.Grid(rows), new library.AStarFinder()];
  const fresh = { opened: false, closed: false, g: 0, h: 0, f: 0, parent: undefined };
  return {
    find: (from, to) =>
      finder.findPath(grid.x(from), grid.y(from), grid.x(to), grid.y(to), theirs).flat(),
    reset() {
      for (const row of theirs.nodes) {
        for (const node of row) if ('opened' in node) Object.assign(node, fresh);
      }
    },
  };
}
