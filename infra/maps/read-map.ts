import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { Tile, type GridMap } from '../../engine/world/grid-map.ts';
import { MAX_FILE_BYTES, MAX_SIDE_CELLS } from './limits.ts';
import { MapError } from './map-error.ts';
import { readMovingAiMap } from './moving-ai.ts';
import { readLines, type Line } from './text-lines.ts';
import { readTextMaze } from './text-maze.ts';

type Reader = (file: string, lines: readonly Line[]) => GridMap;

const READERS: ReadonlyMap<string, Reader> = new Map([
  ['.map', readMovingAiMap],
  ['.txt', readTextMaze],
  ['.lay', readTextMaze],
]);

/**
 * Reads a map file, in the format that its extension names.
 * @throws {MapError} with the file, the line and the fix.
 */
export function readMap(file: string): GridMap {
  checkFile(file);
  const read = READERS.get(extname(file).toLowerCase());
  if (!read) {
    const fix = 'Use a Moving AI map (.map) or a text maze (.txt or .lay).';
    throw new MapError(file, undefined, `this kind of file is not read as a map. ${fix}`);
  }
  const lines = readLines(file, readFileSync(file));
  if (lines.length === 0) {
    throw new MapError(file, undefined, 'the file is empty. Save the map into it again.');
  }
  const map = read(file, lines);
  if (map.tiles.every((tile) => tile === Tile.wall)) {
    throw new MapError(file, undefined, 'every cell is a wall. Give the map some floor.');
  }
  return map;
}

function checkFile(file: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new MapError(file, undefined, 'there is no such map file. Check the path.');
  if (!stats.isFile()) throw new MapError(file, undefined, 'this is not a file. Name a map file.');
  if (stats.size > MAX_FILE_BYTES) {
    const limit = `${MAX_SIDE_CELLS} by ${MAX_SIDE_CELLS} cells`;
    throw new MapError(file, undefined, `the file is too large for a map of ${limit}. Crop it.`);
  }
}
