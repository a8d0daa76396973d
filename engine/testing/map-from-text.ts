import type { GridMap } from '../world/grid-map.ts';
import { linesOf } from '../world/lines.ts';
import { readTextMaze } from '../world/text-maze.ts';

/**
 * Reads a text maze, as the bundler would: a file's text, or its rows. `#` is a wall, a space is
 * floor, `P` a player's start, `G` an opponent's, `.` and `o` are pellets and `-` is a door.
 *
 * @example
 * const map = mapFromText(['#####', '#P G#', '#####']);
 */
export function mapFromText(text: string | readonly string[]): GridMap {
  return readTextMaze('mapFromText', linesOf(typeof text === 'string' ? text : text.join('\n')));
}
