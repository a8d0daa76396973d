import type { Point, Surface } from 'ghostloop/client';
import type { Area } from './place.ts';

/** It covers about two thirds of the way in this time. */
const EASE_MS = 110;

/** Fits a part of a place into a part of the screen, and glides when either changes. */
export class Lens {
  #shown: (Point & { scale: number; timeMs: number }) | undefined;

  /** Leaves the context in the place's units. */
  look({ context, timeMs, isCalm }: Surface, focus: Area, screen: Area): void {
    const scale = Math.max(1, Math.min(screen.width / focus.width, screen.height / focus.height));
    const x = screen.x + screen.width / 2 - scale * (focus.x + focus.width / 2);
    const y = screen.y + screen.height / 2 - scale * (focus.y + focus.height / 2);
    const from = this.#shown ?? { x, y, scale, timeMs };
    const kept = isCalm ? 0 : Math.exp((from.timeMs - timeMs) / EASE_MS);
    const eased = (was: number, goal: number): number => goal + (was - goal) * kept;
    const shown = { x: eased(from.x, x), y: eased(from.y, y), scale: eased(from.scale, scale) };
    this.#shown = { ...shown, timeMs };
    context.translate(shown.x, shown.y);
    context.scale(shown.scale, shown.scale);
  }

  /** What lies under a point of the screen. */
  placeOf(pixel: Point): Point {
    const { x = 0, y = 0, scale = 1 } = this.#shown ?? {};
    return { x: (pixel.x - x) / scale, y: (pixel.y - y) / scale };
  }
}
