import type { Camera } from './camera.ts';
import { Paint, type Brush } from './paint.ts';

/** A plot is the fewest tiles that make this many device pixels, and at least `LEAST_PLOT_TILES`. */
const LEAST_PLOT_PIXELS = 128;
const LEAST_PLOT_TILES = 6;

/** Plots that are off the screen are kept up to this number. */
const SPARE_PLOTS = 40;

/** A square of a map, in tiles. */
export interface Plot {
  /** Its first column. */
  readonly left: number;
  /** Its first row. */
  readonly top: number;
  /** It may reach past the map's edge. */
  readonly side: number;
}

/** What a {@link Backdrop} must know of a game. */
export interface BackdropSetup<Notes> {
  /** The map's, in tiles. */
  readonly size: { readonly width: number; readonly height: number };
  /** Paints a plot, in tiles of the map. What it returns is kept with the plot. */
  paint(sheet: Brush, plot: Plot): Notes;
}

/**
 * What stands still on a map, of any size. It is kept in square plots, each painted as it first
 * comes into sight, so a frame costs one copy for each plot.
 */
export class Backdrop<Notes = void> {
  readonly #setup: BackdropSetup<Notes>;
  readonly #plots = new Map<number, { sheet: OffscreenCanvasRenderingContext2D; notes: Notes }>();
  #tilePixels = 0;

  constructor(setup: BackdropSetup<Notes>) {
    this.#setup = setup;
  }

  /** The brush's units are device pixels. `touchUp` may change a plot before it is copied. */
  draw(brush: Brush, camera: Camera, touchUp?: (sheet: Brush, notes: Notes) => void): void {
    const { left, top, right, bottom, tilePixels } = camera;
    if (tilePixels !== this.#tilePixels) this.#plots.clear();
    this.#tilePixels = tilePixels;
    const { width, height } = this.#setup.size;
    const side = Math.max(LEAST_PLOT_TILES, Math.ceil(LEAST_PLOT_PIXELS / tilePixels));
    const first = (edge: number): number => Math.max(0, Math.floor(edge / side) * side);
    let shownCount = 0;
    for (let y = first(top); y < Math.min(bottom, height); y += side) {
      for (let x = first(left); x < Math.min(right, width); x += side) {
        const { sheet, notes } = this.#take({ left: x, top: y, side });
        touchUp?.(sheet, notes);
        const [across, down] = [(x - left) * tilePixels, (y - top) * tilePixels];
        brush.drawImage(sheet.canvas, Math.round(across), Math.round(down));
        shownCount++;
      }
    }
    for (const corner of this.#plots.keys()) {
      if (this.#plots.size <= shownCount + SPARE_PLOTS) break;
      this.#plots.delete(corner);
    }
  }

  #take(plot: Plot): { sheet: OffscreenCanvasRenderingContext2D; notes: Notes } {
    const corner = plot.top * this.#setup.size.width + plot.left;
    const painted = this.#plots.get(corner) ?? this.#paint(plot);
    // Setting it anew keeps the map in order of use, so the oldest goes first.
    this.#plots.delete(corner);
    this.#plots.set(corner, painted);
    return painted;
  }

  #paint(plot: Plot): { sheet: OffscreenCanvasRenderingContext2D; notes: Notes } {
    const sheet = Paint.newSheet(plot.side * this.#tilePixels, plot.side * this.#tilePixels);
    sheet.scale(this.#tilePixels, this.#tilePixels);
    sheet.translate(0.5 - plot.left, 0.5 - plot.top);
    return { sheet, notes: this.#setup.paint(sheet, plot) };
  }
}
