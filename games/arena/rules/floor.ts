import { Random, Tile, type GridMap, type ReadonlyVec, type Vec } from 'ghostloop';
import { FlowField, Grid, Regions } from 'ghostloop/pathfinding';
import { TILE } from './measures.ts';

const MAX_PADS = 128;
const CELLS_PER_PAD = 60;

/** The arena's world. */
export interface Floor {
  /** Its edges never wrap. */
  readonly grid: Grid;
  /** The largest stretch of floor. Fighters enter only there, so each can reach every other. */
  readonly cells: readonly number[];
  /** Where pick-ups appear. */
  readonly pads: readonly ReadonlyVec[];
}

/** A map's power pellets are its pads. One that has none gets them scattered. */
export function buildFloor({ width, height, tiles }: GridMap): Floor {
  const grid = new Grid({ width, height, wraps: false }, (cell) => tiles[cell] !== Tile.wall);
  const [largest] = new Regions(grid).all.toSorted((a, b) => b.cellCount - a.cellCount);
  if (largest === undefined) throw new Error('The arena needs a map with some floor.');
  const cells = Array.from(new FlowField(grid).spread(largest.cell).cells);
  const marked = cells.filter((cell) => tiles[cell] === Tile.powerPellet);
  const pads = new Random(1)
    .shuffled(marked.length > 0 ? marked : cells)
    .slice(0, Math.min(MAX_PADS, marked.length || Math.ceil(cells.length / CELLS_PER_PAD)));
  return { grid, cells, pads: pads.map((cell) => middleOf(grid, cell)) };
}

export function middleOf(grid: Grid, cell: number): Vec {
  return { x: grid.x(cell) * TILE + TILE / 2, y: grid.y(cell) * TILE + TILE / 2 };
}

export function tileOf(position: number): number {
  return Math.floor(position / TILE);
}

export function cellAt(grid: Grid, { x, y }: ReadonlyVec): number {
  return tileOf(y) * grid.width + tileOf(x);
}

/** Beyond the map all is wall. */
export function isOpenAt(grid: Grid, x: number, y: number): boolean {
  return x >= 0 && x < grid.width * TILE && grid.isOpen(tileOf(y) * grid.width + tileOf(x));
}

/** Whether a straight line from a point on the floor meets no wall. It visits each cell on the way. */
export function isClear(grid: Grid, from: ReadonlyVec, to: ReadonlyVec): boolean {
  if (!isOpenAt(grid, to.x, to.y)) return false;
  const across = Math.abs(to.x - from.x);
  const down = Math.abs(to.y - from.y);
  const columnStep = to.x > from.x ? 1 : -1;
  const rowStep = to.y > from.y ? grid.width : -grid.width;
  const last = cellAt(grid, to);
  // Below 0, the line leaves its cell by a side before it does by the top or the bottom.
  let balance = halvesToEdge(from.x, columnStep) * down - halvesToEdge(from.y, rowStep) * across;
  for (let cell = cellAt(grid, from); cell !== last;) {
    // Exactly through a corner, both cells beside it count, so that sight is always mutual.
    if (balance === 0 && !grid.isOpen(cell + columnStep)) return false;
    cell += balance < 0 ? columnStep : rowStep;
    balance += 2 * TILE * (balance < 0 ? down : -across);
    if (!grid.isOpen(cell)) return false;
  }
  return true;
}

/** In half units from the middle of a position's own unit, so that no point lies on an edge. */
function halvesToEdge(position: number, step: number): number {
  const inside = 2 * (position % TILE) + 1;
  return step > 0 ? 2 * TILE - inside : inside;
}
