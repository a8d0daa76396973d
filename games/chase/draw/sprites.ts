import type { Point } from 'ghostloop/client';
import { newSheet, type Brush } from './brush.ts';
import type { Camera } from './camera.ts';

/** Far more than a match needs at once, even with a colour for each slave. */
const MAX_SPRITES = 1024;

/** Small pictures that are painted once for a tile size, and then copied pixel for pixel. */
export class Sprites {
  readonly #spanTiles: number;
  readonly #bitmaps = new Map<number, ImageBitmap>();
  #tilePixels = 0;

  constructor(spanTiles: number) {
    this.#spanTiles = spanTiles;
  }

  /**
   * The brush's units are device pixels. `paint` draws about the origin, in tiles, and is called
   * only for a new `key`.
   */
  stamp(brush: Brush, camera: Camera, at: Point, key: number, paint: (sheet: Brush) => void): void {
    const { left, top, tilePixels } = camera;
    if (tilePixels !== this.#tilePixels || this.#bitmaps.size >= MAX_SPRITES) this.#bitmaps.clear();
    this.#tilePixels = tilePixels;
    const half = Math.ceil((this.#spanTiles * tilePixels) / 2);
    brush.drawImage(
      this.#bitmaps.get(key) ?? this.#paint(key, half, paint),
      Math.round((at.x + 0.5 - left) * tilePixels) - half,
      Math.round((at.y + 0.5 - top) * tilePixels) - half,
    );
  }

  #paint(key: number, half: number, paint: (sheet: Brush) => void): ImageBitmap {
    const sheet = newSheet(2 * half, 2 * half);
    sheet.setTransform(this.#tilePixels, 0, 0, this.#tilePixels, half, half);
    paint(sheet);
    const bitmap = sheet.canvas.transferToImageBitmap();
    this.#bitmaps.set(key, bitmap);
    return bitmap;
  }
}
