import type { MazeOptions } from '../../engine/config.ts';
import { Random } from '../../engine/game/random.ts';
import { Tile, type GridMap } from '../../engine/world/grid-map.ts';
import { MAX_SIDE_CELLS } from './limits.ts';

/** Two corridors each way and their three walls: the least that holds a loop. */
export const MIN_MAZE_SIDE_CELLS = 5;
export const MAX_SEED = 2 ** 32 - 1;

/**
 * Makes a maze of corridors one cell wide, all joined. The same options always give the same maze.
 * Junctions lie on odd rows and columns, so an even side ends in a wall two cells thick.
 */
export function generateMaze({ width, height, seed, loops = 1 }: MazeOptions): GridMap {
  checkWhole('width', width, MIN_MAZE_SIDE_CELLS, MAX_SIDE_CELLS);
  checkWhole('height', height, MIN_MAZE_SIDE_CELLS, MAX_SIDE_CELLS);
  checkWhole('seed', seed, 0, MAX_SEED);
  if (!(loops >= 0 && loops <= 1)) {
    throw new RangeError(`A maze's loops is ${loops}. Give a number from 0 to 1.`);
  }
  const tiles = new Uint8Array(width * height).fill(Tile.wall);
  const map = { width, height, tiles, wraps: false };
  const random = new Random(seed);
  carve(map, random);
  braid(map, random, loops);
  return map;
}

function checkWhole(name: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new RangeError(`A maze's ${name} is ${value}. Give a whole number from ${min} to ${max}.`);
}

/** A depth-first walk, which joins every two junctions by exactly one way. */
function carve(map: GridMap, random: Random): void {
  const { tiles, width } = map;
  const trail = [width + 1];
  tiles[width + 1] = Tile.floor;
  for (let cell = trail.pop(); cell !== undefined; cell = trail.pop()) {
    const from = cell;
    const fresh = junctionsBeside(map, from).filter((next) => tiles[next] === Tile.wall);
    if (fresh.length === 0) continue;
    const next = random.pick(fresh);
    tiles[between(from, next)] = Tile.floor;
    tiles[next] = Tile.floor;
    trail.push(from, next);
  }
}

/** Opens dead ends, into each other where it can, since that takes the fewest walls away. */
function braid(map: GridMap, random: Random, share: number): void {
  const { tiles, width, height } = map;
  for (let y = 1; y < height - 1; y += 2) {
    for (let cell = y * width + 1; cell < (y + 1) * width - 1; cell += 2) {
      if (!isDeadEnd(map, cell) || random.fraction() >= share) continue;
      const shut = junctionsBeside(map, cell).filter(
        (next) => tiles[between(cell, next)] === Tile.wall,
      );
      const deadEnds = shut.filter((next) => isDeadEnd(map, next));
      tiles[between(cell, random.pick(deadEnds.length > 0 ? deadEnds : shut))] = Tile.floor;
    }
  }
}

function junctionsBeside({ width, height }: GridMap, cell: number): number[] {
  const x = cell % width;
  const y = Math.floor(cell / width);
  const junctions: number[] = [];
  if (y > 1) junctions.push(cell - 2 * width);
  if (x + 3 < width) junctions.push(cell + 2);
  if (y + 3 < height) junctions.push(cell + 2 * width);
  if (x > 1) junctions.push(cell - 2);
  return junctions;
}

function between(junction: number, other: number): number {
  return (junction + other) / 2;
}

function isDeadEnd({ tiles, width }: GridMap, cell: number): boolean {
  return [-width, 1, width, -1].filter((step) => tiles[cell + step] !== Tile.wall).length === 1;
}
