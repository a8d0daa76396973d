import type { Point, Surface } from 'ghostloop/client';
import type { RanchScene } from '../../rules/state.ts';

/** A part of a place, in tiles, or of the screen, in pixels. */
export interface Area extends Point {
  readonly width: number;
  readonly height: number;
}

export type Shown = RanchScene & { readonly fraction: number };

export type Target =
  | { readonly kind: 'pipling'; readonly id: number }
  | { readonly kind: 'plot'; readonly plot: number }
  | { readonly kind: 'farmer'; readonly seat: number }
  | { readonly kind: 'stall' }
  | { readonly kind: 'signpost' };

/** Something that stands somewhere. Nearer things are painted later, and are tapped first. */
export interface Prop extends Point {
  paint(): void;
  readonly target?: Target;
  /** Half its width and half its height, for taps. */
  readonly reach?: Point;
}

/** The farm or the market. Its units are tiles. */
export interface Place {
  /** What should be on the screen. */
  focus(scene: RanchScene): Area;
  paintGround(surface: Surface, scene: Shown): void;
  props(surface: Surface, scene: Shown): Prop[];
}

export function propAt(props: readonly Prop[], tap: Point): Prop | undefined {
  return props.findLast(
    ({ x, y, reach }) =>
      reach && Math.abs(tap.x - x) <= reach.x && Math.abs(tap.y - (y - 0.8 * reach.y)) <= reach.y,
  );
}
