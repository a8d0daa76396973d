import type { Point, Surface } from 'ghostloop/client';
import type { GridShape } from 'ghostloop/pathfinding';
import { SIGHT_TILES, WHOLE_MAP_TILES } from '../rules/sight.ts';
import type { Brush } from './brush.ts';

/** The camera goes this far past a large map's edge, so a runner there is clear of the controls. */
const MARGIN_TILES = 3;

/** So many tiles fit along the screen's longer side, and none of them is out of sight. */
const FOLLOW_TILES = SIGHT_TILES + MARGIN_TILES + 1;

/** In CSS pixels. A small map that would need smaller tiles than the first is followed instead. */
const LEAST_TILE_SIZE = 15;
const CLOSE_TILE_SIZE = 20;

/** Of the spare height, this share goes above the map. The rest is room for a thumb. */
const HEADROOM = 0.3;

const HALF_LIFE_MS = 90;

type Screen = Pick<Surface, 'width' | 'height' | 'pixelRatio'>;

/** The part of the map that is on screen, in tiles from the map's top left corner. */
export interface Camera {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** In device pixels, and whole, so that cached pictures are sharp and join without seams. */
  readonly tilePixels: number;
  readonly showsAll: boolean;
}

/** Shows a map whole if it fits, and otherwise the part about `focus`. */
export function aim({ width, height, pixelRatio }: Screen, map: GridShape, focus: Point): Camera {
  const isSmall = Math.max(map.width, map.height) <= WHOLE_MAP_TILES;
  const wholeSize = Math.min(width / map.width, height / map.height);
  const smallSize = wholeSize >= LEAST_TILE_SIZE ? wholeSize : CLOSE_TILE_SIZE;
  const tilePixels = isSmall
    ? Math.floor(smallSize * pixelRatio)
    : Math.ceil((Math.max(width, height) / FOLLOW_TILES) * pixelRatio);
  const margin = isSmall ? 0 : MARGIN_TILES;
  const [across, down] = [(width * pixelRatio) / tilePixels, (height * pixelRatio) / tilePixels];
  const startOf = (span: number, tiles: number, centre: number, share: number): number => {
    const followed = Math.max(-margin, Math.min(tiles + margin - span, centre + 0.5 - span / 2));
    return (
      Math.round((span >= tiles ? (tiles - span) * share : followed) * tilePixels) / tilePixels
    );
  };
  const left = startOf(across, map.width, focus.x, 0.5);
  const top = startOf(down, map.height, focus.y, HEADROOM);
  const showsAll = across >= map.width && down >= map.height;
  return { left, top, right: left + across, bottom: top + down, tilePixels, showsAll };
}

/** Moves the focus towards its target, by the same amount in a second at any frame rate. */
export function follow(focus: Point, target: Point, elapsedMs: number): Point {
  const left = 0.5 ** (elapsedMs / HALF_LIFE_MS);
  return { x: target.x + (focus.x - target.x) * left, y: target.y + (focus.y - target.y) * left };
}

export function sees({ left, top, right, bottom }: Camera, { x, y }: Point): boolean {
  return x > left - 1.5 && x < right + 0.5 && y > top - 1.5 && y < bottom + 0.5;
}

/** Calls `draw` for a point, and once more for a tunnel's other mouth while it is in both. */
export function atBothMouths(map: GridShape, point: Point, draw: (point: Point) => void): void {
  draw(point);
  const across = point.x < 0 ? map.width : point.x > map.width - 1 ? -map.width : 0;
  const down = point.y < 0 ? map.height : point.y > map.height - 1 ? -map.height : 0;
  if (map.wraps && (across !== 0 || down !== 0)) draw({ x: point.x + across, y: point.y + down });
}

/** Turns a brush's units from device pixels into tiles, for as long as `draw` runs. */
export function inTiles(brush: Brush, { left, top, tilePixels }: Camera, draw: () => void): void {
  brush.save();
  brush.scale(tilePixels, tilePixels);
  brush.translate(0.5 - left, 0.5 - top);
  draw();
  brush.restore();
}
