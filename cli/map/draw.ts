import { Tile, type GridMap } from '../../engine/world/grid-map.ts';
import { writeTextMaze } from '../../engine/world/text-maze.ts';

/** From no wall to all wall. */
const SHADES = ' ░▒▓█';

/** A map as lines of at most `columns` characters: as a text maze if it fits, or else in shades. */
export function drawMap(map: GridMap, columns: number): string {
  if (Math.max(map.width, map.height) <= columns) return writeTextMaze(map).slice(0, -1);
  // A character is about twice as tall as it is wide.
  const across = Math.ceil(Math.max(map.width, map.height) / columns);
  const down = across * 2;
  const lines: string[] = [];
  for (let y = 0; y < map.height; y += down) {
    let line = '';
    for (let x = 0; x < map.width; x += across) line += drawBlock(map, x, y, across, down);
    lines.push(line);
  }
  return [...lines, `Each character is ${across} by ${down} cells; fuller is more wall.`].join(
    '\n',
  );
}

function drawBlock(map: GridMap, x: number, y: number, across: number, down: number): string {
  const right = Math.min(x + across, map.width);
  const bottom = Math.min(y + down, map.height);
  let walls = 0;
  let hasGhost = false;
  for (let row = y; row < bottom; row++) {
    for (const tile of map.tiles.subarray(row * map.width + x, row * map.width + right)) {
      if (tile === Tile.playerStart) return 'P';
      hasGhost ||= tile === Tile.ghostStart;
      if (tile === Tile.wall) walls++;
    }
  }
  const share = walls / ((right - x) * (bottom - y));
  return hasGhost ? 'G' : SHADES.charAt(Math.round(share * (SHADES.length - 1)));
}
