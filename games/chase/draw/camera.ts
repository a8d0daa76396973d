import type { Surface } from 'ghostloop/client';
import type { GridShape } from 'ghostloop/pathfinding';
import { WHOLE_MAP_TILES } from '../rules/sight.ts';

/** On a large map, this many tiles fit along the screen's longer side. */
const FOLLOW_TILES = 34;

/** In tiles. A whole number is the middle of a cell. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The part of the map that is on screen, in tiles from the map's top left corner. */
export interface Camera {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** In device pixels, and whole, so that cached walls join without seams. */
  readonly tilePixels: number;
}

/** Shows a small map whole, and follows `focus` over a large one. */
export function aim({ width, height, pixelRatio }: Surface, map: GridShape, focus: Point): Camera {
  const tileSize =
    Math.max(map.width, map.height) <= WHOLE_MAP_TILES
      ? Math.min(width / map.width, height / map.height)
      : Math.max(width, height) / FOLLOW_TILES;
  const tilePixels = Math.max(1, Math.floor(tileSize * pixelRatio));
  const edges = (screen: number, tiles: number, centre: number): [number, number] => {
    const span = (screen * pixelRatio) / tilePixels;
    const followed = Math.max(0, Math.min(tiles - span, centre + 0.5 - span / 2));
    const start =
      Math.round((span >= tiles ? (tiles - span) / 2 : followed) * tilePixels) / tilePixels;
    return [start, start + span];
  };
  const [left, right] = edges(width, map.width, focus.x);
  const [top, bottom] = edges(height, map.height, focus.y);
  return { left, top, right, bottom, tilePixels };
}

export function sees({ left, top, right, bottom }: Camera, { x, y }: Point): boolean {
  return x > left - 1.5 && x < right + 0.5 && y > top - 1.5 && y < bottom + 0.5;
}
