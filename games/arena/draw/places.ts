import { Angle, type ReadonlyVec } from 'ghostloop';
import { Glide, type Moment, type Point } from 'ghostloop/client';
import type { Floor } from '../rules/floor.ts';
import { angleOfAim, TILE } from '../rules/measures.ts';
import type { Options, View } from '../rules/state.ts';

export type ArenaMoment = Moment<View, Options, Floor>;

/** A figure that turned about as its view left is this far from where it was predicted. */
const LONGEST_GLIDE_TILES = 3;

/** A place in the rules' units, as a camera takes it: in tiles, with whole numbers at cells' middles. */
export function inTiles({ x, y }: ReadonlyVec): Point {
  return { x: x / TILE - 0.5, y: y / TILE - 0.5 };
}

export function radiansOf(aim: number): number {
  return Angle.toRadians(angleOfAim(aim));
}

export function along({ x, y }: Point, radians: number, tiles: number): Point {
  return { x: x + tiles * Math.cos(radians), y: y + tiles * Math.sin(radians) };
}

/** Places fighters by seat, in tiles, between their frame and the next. */
export function glideFighters(): Glide<View, Options, Floor> {
  return new Glide({ longestGlide: LONGEST_GLIDE_TILES, locate });
}

function locate(
  { view, next, fraction, seat: ownSeat }: ArenaMoment,
  seat: number,
): Point | undefined {
  const from = seat === ownSeat ? view.own : view.others.get(seat);
  if (from === undefined) return undefined;
  const to = (seat === ownSeat ? next.own : next.others.get(seat)) ?? from;
  return inTiles({
    x: from.x + (to.x - from.x) * fraction,
    y: from.y + (to.y - from.y) * fraction,
  });
}
