import type { Surface } from '../drawing.ts';
import type { Point } from '../glide.ts';
import type { Brush } from './paint.ts';

const HALF_LIFE_MS = 90;

type Screen = Pick<Surface, 'width' | 'height' | 'pixelRatio'>;

/**
 * The part of a tiled map that is on screen. Its edges are in tiles from the map's top left corner.
 * In a point that it takes or gives, whole numbers are the middle of a cell.
 */
export class Camera {
  /** The screen's left edge, on a whole pixel. */
  readonly left: number;
  /** The screen's top edge, on a whole pixel. */
  readonly top: number;
  /** The screen's right edge. */
  readonly right: number;
  /** The screen's bottom edge. */
  readonly bottom: number;
  /** In device pixels, and whole, so that cached pictures are sharp and join without seams. */
  readonly tilePixels: number;
  readonly #screen: Screen;

  /** `corner` is the screen's top left. It and `tilePixels` are rounded to whole pixels. */
  constructor(screen: Screen, tilePixels: number, corner: { left: number; top: number }) {
    const pixels = Math.max(1, Math.round(tilePixels));
    this.#screen = screen;
    this.tilePixels = pixels;
    this.left = Math.round(corner.left * pixels) / pixels;
    this.top = Math.round(corner.top * pixels) / pixels;
    this.right = this.left + (screen.width * screen.pixelRatio) / pixels;
    this.bottom = this.top + (screen.height * screen.pixelRatio) / pixels;
  }

  /** Moves a focus towards its target, by the same amount in a second at any frame rate. */
  static follow(focus: Point, target: Point, elapsedMs: number): Point {
    const left = 0.5 ** (elapsedMs / HALF_LIFE_MS);
    return { x: target.x + (focus.x - target.x) * left, y: target.y + (focus.y - target.y) * left };
  }

  /** The same camera, so many tiles to the right. */
  shifted(tiles: number): Camera {
    return new Camera(this.#screen, this.tilePixels, { left: this.left + tiles, top: this.top });
  }

  /** Whether a figure there, of up to two tiles across, would show. */
  sees({ x, y }: Point): boolean {
    return (
      x > this.left - 1.5 && x < this.right + 0.5 && y > this.top - 1.5 && y < this.bottom + 0.5
    );
  }

  /** Whether the screen is large enough for a map of this size. */
  fits({ width, height }: { readonly width: number; readonly height: number }): boolean {
    const { width: across, height: down, pixelRatio } = this.#screen;
    const { tilePixels } = this;
    return across * pixelRatio >= width * tilePixels && down * pixelRatio >= height * tilePixels;
  }

  /** Where a point is on the canvas, in CSS pixels. */
  toScreen({ x, y }: Point): Point {
    const size = this.tilePixels / this.#screen.pixelRatio;
    return { x: (x + 0.5 - this.left) * size, y: (y + 0.5 - this.top) * size };
  }

  /** Turns a brush's units from device pixels into tiles, for as long as `draw` runs. */
  inTiles(brush: Brush, draw: () => void): void {
    brush.save();
    brush.scale(this.tilePixels, this.tilePixels);
    brush.translate(0.5 - this.left, 0.5 - this.top);
    draw();
    brush.restore();
  }
}
