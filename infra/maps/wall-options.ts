import type { WallOptions } from '../../engine/config.ts';

/** The bits of a Tiled tile id that are left when its flips and turns are taken off. */
export const TILE_ID_MASK = 0x0fffffff;

export function hasWallOptions(options: WallOptions): boolean {
  return options.wallLayer !== undefined || countTileTests(options) > 0;
}

/** How many ways to tell a wall tile are given. A layer can go with one, but two would clash. */
export function countTileTests({ wallProperty, wallTiles, floorTiles }: WallOptions): number {
  return [wallProperty, wallTiles, floorTiles].filter((test) => test !== undefined).length;
}
