import { Tile, type GridMap } from 'ghostloop';
import { Grid } from 'ghostloop/pathfinding';

export const MAX_PELLETS = 4096;

/** On a map that marks nothing, one pellet in so many is a power pellet. */
const PELLETS_PER_POWER = 61;

/** On a map that marks no ghosts, they start at least this far from the players, if they can. */
const SAFE_MOVES = 16;

export interface Pellet {
  readonly cell: number;
  readonly isPower: boolean;
}

/** The chase's world. */
export interface Maze {
  readonly tiles: Uint8Array;
  /** Where runners may go: the floor that they can reach from their start. */
  readonly floor: Grid;
  /** Where ghosts may go: the floor, and their house behind its door. */
  readonly haunt: Grid;
  readonly starts: readonly number[];
  readonly homes: readonly number[];
  /** Whether the ghosts start behind a door, and so come out one by one. */
  readonly hasHouse: boolean;
  /** The floor cells nearest to the map's four corners. */
  readonly corners: readonly number[];
  readonly pellets: readonly Pellet[];
  /** For each cell, its place in `pellets`, or -1. */
  readonly pelletAt: Int16Array;
}

/** Uses the starts, ghosts and pellets that a map marks, and places those that it does not. */
export function buildMaze(map: GridMap): Maze {
  const { tiles } = map;
  const walkable = new Grid(map, (cell) => tiles[cell] !== Tile.wall && tiles[cell] !== Tile.door);
  const origin = findOrigin(map, walkable);
  const distances = walkable.distancesFrom(origin);
  const floor = new Grid(map, (cell) => distances[cell] !== -1);
  const cells = cellsWhere(map, (cell) => floor.isOpen(cell));
  if (cells.length < 2)
    throw new Error('The chase needs a map with two joined floor cells or more.');

  const unwalled = new Grid(map, (cell) => tiles[cell] !== Tile.wall).distancesFrom(origin);
  const haunt = new Grid(map, (cell) => unwalled[cell] !== -1);
  const starts = cells.filter((cell) => tiles[cell] === Tile.playerStart);
  const homes = cellsWhere(map, (cell) => tiles[cell] === Tile.ghostStart && haunt.isOpen(cell));
  const pellets = placePellets(map, floor, cells, origin);
  const pelletAt = new Int16Array(floor.cellCount).fill(-1);
  pellets.forEach(({ cell }, index) => (pelletAt[cell] = index));
  return {
    tiles,
    floor,
    haunt,
    starts: starts.length > 0 ? starts : [origin],
    homes: homes.length > 0 ? homes : farCells(cells, distances),
    hasHouse: homes.some((cell) => !floor.isOpen(cell)),
    corners: [
      nearest(floor, cells, map.width, 0),
      nearest(floor, cells, 0, 0),
      nearest(floor, cells, map.width, map.height),
      nearest(floor, cells, 0, map.height),
    ],
    pellets,
    pelletAt,
  };
}

export function homeOf({ homes }: Maze, ghostId: number): number {
  // A large prime spreads neighbouring ids over the whole map.
  return homes[(ghostId * 104_729) % homes.length] ?? 0;
}

function cellsWhere({ tiles }: GridMap, isWanted: (cell: number) => boolean): number[] {
  const cells: number[] = [];
  for (let cell = 0; cell < tiles.length; cell++) if (isWanted(cell)) cells.push(cell);
  return cells;
}

/** The first marked start, or else the middle of the largest stretch of floor. */
function findOrigin(map: GridMap, walkable: Grid): number {
  const marked = map.tiles.indexOf(Tile.playerStart);
  if (marked >= 0) return marked;
  const seen = new Int32Array(walkable.cellCount).fill(-1);
  let largest = { cell: 0, size: 0 };
  for (let cell = 0; cell < walkable.cellCount; cell++) {
    const size = walkable.isOpen(cell) && seen[cell] === -1 ? walkable.flood(cell, seen) : 0;
    if (size > largest.size) largest = { cell, size };
  }
  const reached = walkable.distancesFrom(largest.cell);
  const cells = cellsWhere(map, (cell) => reached[cell] !== -1);
  return nearest(walkable, cells, map.width >> 1, map.height >> 1);
}

function nearest(grid: Grid, cells: readonly number[], x: number, y: number): number {
  const distance = (cell: number): number =>
    Math.abs(grid.x(cell) - x) + Math.abs(grid.y(cell) - y);
  return cells.reduce(
    (best, cell) => (distance(cell) < distance(best) ? cell : best),
    cells[0] ?? 0,
  );
}

function farCells(cells: readonly number[], distances: Int32Array): number[] {
  const farthest = cells.reduce((most, cell) => Math.max(most, distances[cell] ?? 0), 0);
  const least = Math.min(SAFE_MOVES, Math.ceil(farthest / 2));
  return cells.filter((cell) => (distances[cell] ?? 0) >= least);
}

function placePellets({ tiles }: GridMap, floor: Grid, cells: number[], origin: number): Pellet[] {
  const isPower = (cell: number): boolean => tiles[cell] === Tile.powerPellet;
  const marked = cells.filter((cell) => tiles[cell] === Tile.pellet || isPower(cell));
  if (marked.length > 0) {
    return thinOut(floor, marked, origin).map((cell) => ({ cell, isPower: isPower(cell) }));
  }
  const unmarked = cells.filter((cell) => cell !== origin);
  return thinOut(floor, unmarked, origin).map((cell, index) => ({
    cell,
    isPower: index % PELLETS_PER_POWER === 0,
  }));
}

/** Keeps the finest square lattice that is within the limit. */
function thinOut(grid: Grid, cells: number[], origin: number): number[] {
  let kept = cells;
  const leastSpacing = Math.floor(Math.sqrt(cells.length / MAX_PELLETS));
  for (let spacing = Math.max(2, leastSpacing); kept.length > MAX_PELLETS; spacing++) {
    kept = cells.filter(
      (cell) =>
        (grid.x(cell) - grid.x(origin)) % spacing === 0 &&
        (grid.y(cell) - grid.y(origin)) % spacing === 0,
    );
  }
  return kept.length > 0 ? kept : cells.slice(0, MAX_PELLETS);
}
