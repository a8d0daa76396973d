import { Tile } from 'ghostloop';
import type { Maze } from '../rules/maze.ts';
import type { Camera } from './camera.ts';
import { PALETTE } from './palette.ts';

const CHUNK_TILES = 12;

/** Several screens' worth. */
const MAX_CHUNKS = 48;

/** In tiles. Corridors are drawn wider than a tile, which leaves the walls slim and rounded. */
const CORRIDOR_WIDTH = 1.36;
const EDGE_WIDTH = 0.09;

/** Draws the walls from squares that are painted once, as they first come into sight. */
export class Walls {
  readonly #maze: Maze;
  readonly #chunks = new Map<string, HTMLCanvasElement>();

  constructor(maze: Maze) {
    this.#maze = maze;
  }

  /** The context's units are tiles. */
  draw(context: CanvasRenderingContext2D, { left, top, right, bottom, tilePixels }: Camera): void {
    const { width, height } = this.#maze.haunt;
    const first = (edge: number): number =>
      Math.max(0, Math.floor(edge / CHUNK_TILES) * CHUNK_TILES);
    for (let y = first(top); y < Math.min(bottom, height); y += CHUNK_TILES) {
      for (let x = first(left); x < Math.min(right, width); x += CHUNK_TILES) {
        context.drawImage(this.#chunkAt(x, y, tilePixels), x, y, CHUNK_TILES, CHUNK_TILES);
      }
    }
  }

  #chunkAt(x: number, y: number, tilePixels: number): HTMLCanvasElement {
    const name = `${x},${y},${tilePixels}`;
    const chunk = this.#chunks.get(name) ?? paintChunk(this.#maze, x, y, tilePixels);
    // Setting it anew keeps the map in order of use, so the oldest goes first.
    this.#chunks.delete(name);
    this.#chunks.set(name, chunk);
    const [oldest] = this.#chunks.keys();
    if (this.#chunks.size > MAX_CHUNKS && oldest !== undefined) this.#chunks.delete(oldest);
    return chunk;
  }
}

function paintChunk(maze: Maze, left: number, top: number, tilePixels: number): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  canvas.width = canvas.height = CHUNK_TILES * tilePixels;
  const context = canvas.getContext('2d');
  if (context === null) return canvas;
  context.scale(tilePixels, tilePixels);
  context.fillStyle = PALETTE.wall;
  context.fillRect(0, 0, CHUNK_TILES, CHUNK_TILES);
  context.translate(0.5 - left, 0.5 - top);
  context.lineCap = 'round';

  const { corridors, doors } = trace(maze, left, top);
  stroke(context, corridors, PALETTE.wallEdge, CORRIDOR_WIDTH + 2 * EDGE_WIDTH);
  stroke(context, corridors, PALETTE.night, CORRIDOR_WIDTH);
  stroke(context, doors, PALETTE.door, 0.14);
  return canvas;
}

/** Lines between the middles of open cells, in and just around a chunk. */
function trace(
  { haunt, tiles }: Maze,
  left: number,
  top: number,
): { corridors: Path2D; doors: Path2D } {
  const corridors = new Path2D();
  const doors = new Path2D();
  const line = (path: Path2D, x: number, y: number, across: number, down: number): void => {
    path.moveTo(x, y);
    path.lineTo(x + across, y + down);
  };
  // A tunnel's mouth is drawn running on past the map's edge.
  const within = (value: number, size: number): number => Math.max(0, Math.min(size - 1, value));
  const cellAt = (x: number, y: number): number =>
    within(y, haunt.height) * haunt.width + within(x, haunt.width);
  const isOpen = (x: number, y: number): boolean => haunt.isOpen(cellAt(x, y));
  for (let y = top - 2; y <= top + CHUNK_TILES; y++) {
    for (let x = left - 2; x <= left + CHUNK_TILES; x++) {
      if (!isOpen(x, y)) continue;
      if (isOpen(x + 1, y)) line(corridors, x, y, 1, 0);
      if (isOpen(x, y + 1)) line(corridors, x, y, 0, 1);
      if (tiles[cellAt(x, y)] !== Tile.door) continue;
      if (isOpen(x, y + 1) && isOpen(x, y - 1)) line(doors, x - 0.6, y, 1.2, 0);
      else line(doors, x, y - 0.6, 0, 1.2);
    }
  }
  return { corridors, doors };
}

function stroke(
  context: CanvasRenderingContext2D,
  path: Path2D,
  color: string,
  width: number,
): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke(path);
}
