import { Tile, type GridMap } from 'ghostloop';
import { FlowField, Grid, Regions, UNREACHED } from 'ghostloop/pathfinding';

export const MAX_PELLETS = 4096;

/** On a map that marks nothing, one pellet in so many is a power pellet, up to a limit. */
const PELLETS_PER_POWER = 17;
const MAX_POWER_PELLETS = 67;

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
  const field = new FlowField(walkable);
  const origin = findOrigin(map, walkable, field);
  field.spread(origin);
  const floor = new Grid(map, (cell) => field.movesFrom(cell) !== UNREACHED);
  const cells = cellsWhere(map, (cell) => floor.isOpen(cell));
  if (cells.length < 2)
    throw new Error('The chase needs a map with two joined floor cells or more.');

  const haunt = tiles.includes(Tile.door) ? withHouse(map, origin) : floor;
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
    homes: homes.length > 0 ? homes : farCells(cells, field),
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

function withHouse(map: GridMap, origin: number): Grid {
  const field = new FlowField(new Grid(map, (cell) => map.tiles[cell] !== Tile.wall));
  field.spread(origin);
  return new Grid(map, (cell) => field.movesFrom(cell) !== UNREACHED);
}

/** The first marked start, or else the middle of the largest stretch of floor. */
function findOrigin(map: GridMap, walkable: Grid, field: FlowField): number {
  const marked = map.tiles.indexOf(Tile.playerStart);
  if (marked >= 0) return marked;
  let largest = { cell: 0, cellCount: 0 };
  for (const region of new Regions(walkable, field).all) {
    if (region.cellCount > largest.cellCount) largest = region;
  }
  return nearest(walkable, field.spread(largest.cell).cells, map.width >> 1, map.height >> 1);
}

function nearest(grid: Grid, cells: ArrayLike<number>, x: number, y: number): number {
  let [best, leastMoves] = [0, Infinity];
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index] ?? 0;
    const moves = Math.abs(grid.x(cell) - x) + Math.abs(grid.y(cell) - y);
    if (moves < leastMoves) [best, leastMoves] = [cell, moves];
  }
  return best;
}

function farCells(cells: readonly number[], field: FlowField): number[] {
  const farthest = field.movesFrom(field.cells.at(-1) ?? 0);
  const least = Math.min(SAFE_MOVES, Math.ceil(farthest / 2));
  return cells.filter((cell) => field.movesFrom(cell) >= least);
}

function placePellets({ tiles }: GridMap, floor: Grid, cells: number[], origin: number): Pellet[] {
  const isPower = (cell: number): boolean => tiles[cell] === Tile.powerPellet;
  const marked = cells.filter((cell) => tiles[cell] === Tile.pellet || isPower(cell));
  if (marked.length > 0) {
    return thinOut(floor, marked, origin).map((cell) => ({ cell, isPower: isPower(cell) }));
  }
  const unmarked = cells.filter((cell) => cell !== origin);
  const kept = thinOut(floor, unmarked, origin);
  const spacing = Math.max(PELLETS_PER_POWER, Math.ceil(kept.length / MAX_POWER_PELLETS));
  return kept.map((cell, index) => ({ cell, isPower: index % spacing === 0 }));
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
