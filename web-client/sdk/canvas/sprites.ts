import type { Point } from '../glide.ts';
import type { Camera } from './camera.ts';
import { Paint, type Brush } from './paint.ts';

/** Far more than a match needs at once, even with a colour for each slave. */
const MAX_SPRITES = 1024;

/**
 * Small pictures that are painted once for a tile size, and then copied pixel for pixel. Each is kept
 * as a pattern: filling a rectangle takes a third of `drawImage`'s script time. It costs more for each
 * pixel, so keep the span tight.
 */
export class Sprites {
  readonly #spanTiles: number;
  readonly #crestTiles: number;
  readonly #patterns = new Map<number, CanvasPattern>();
  #tilePixels = 0;

  /** A picture fills a square of `spanTiles` about the origin, and `crestTiles` more above it. */
  constructor(spanTiles: number, crestTiles = 0) {
    this.#spanTiles = spanTiles;
    this.#crestTiles = crestTiles;
  }

  /**
   * The brush's units are device pixels. `paint` draws about the origin, in tiles, and is called
   * only for a new `key`.
   */
  stamp(brush: Brush, camera: Camera, at: Point, key: number, paint: (sheet: Brush) => void): void {
    const { left, top, tilePixels } = camera;
    if (tilePixels !== this.#tilePixels || this.#patterns.size >= MAX_SPRITES)
      this.#patterns.clear();
    this.#tilePixels = tilePixels;
    const half = Math.ceil((this.#spanTiles * tilePixels) / 2);
    const above = half + Math.ceil(this.#crestTiles * tilePixels);
    const x = Math.round((at.x + 0.5 - left) * tilePixels) - half;
    const y = Math.round((at.y + 0.5 - top) * tilePixels) - above;
    brush.fillStyle = this.#patterns.get(key) ?? this.#paint(key, half, above, paint);
    brush.translate(x, y);
    brush.fillRect(0, 0, 2 * half, above + half);
    brush.translate(-x, -y);
  }

  #paint(key: number, half: number, above: number, paint: (sheet: Brush) => void): CanvasPattern {
    const sheet = Paint.newSheet(2 * half, above + half);
    sheet.setTransform(this.#tilePixels, 0, 0, this.#tilePixels, half, above);
    paint(sheet);
    const pattern = sheet.createPattern(sheet.canvas, 'repeat');
    if (pattern === null) throw new Error('This browser cannot draw on a canvas.');
    this.#patterns.set(key, pattern);
    return pattern;
  }
}
