import { InvalidArgumentError, Option, type Command } from 'commander';
import type { WallOptions } from '../engine/config.ts';

/** The flags that say what a wall is in a Tiled map. Their values are `WallOptions`. */
export function addWallFlags(command: Command): Command {
  return command
    .option('--wall-layer <name>', 'Tiled: the layer or group that holds the walls')
    .addOption(
      new Option(
        '--wall-property <name>',
        'Tiled: the property that is true of wall tiles',
      ).conflicts(['wallTiles', 'floorTiles']),
    )
    .addOption(
      new Option('--wall-tiles <ids>', 'Tiled: the tiles that are walls, such as 1,2')
        .argParser(tileIds)
        .conflicts('floorTiles'),
    )
    .option('--floor-tiles <ids>', 'Tiled: the tiles that are floor; the rest is wall', tileIds);
}

/** The wall options among a command's flags. */
export function wallOptions({
  wallLayer,
  wallProperty,
  wallTiles,
  floorTiles,
}: WallOptions): WallOptions {
  return { wallLayer, wallProperty, wallTiles, floorTiles };
}

function tileIds(text: string, earlier: readonly number[] = []): number[] {
  const ids = text.split(/[\s,]+/).filter((id) => id !== '');
  if (ids.length > 0 && ids.every((id) => /^\d+$/.test(id) && Number(id) < 2 ** 32)) {
    return [...earlier, ...ids.map(Number)];
  }
  throw new InvalidArgumentError('Give tile ids with commas between them, such as 7,14.');
}
