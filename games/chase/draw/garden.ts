import { isEaten } from '../rules/board.ts';
import type { Maze } from '../rules/maze.ts';
import type { Board } from '../rules/state.ts';
import { disc, fill, glow, newSheet, type Brush } from './brush.ts';
import type { Camera } from './camera.ts';
import { paintHedges } from './hedges.ts';
import { PALETTE, seasonOf } from './palette.ts';
import { Sprites } from './sprites.ts';

const PLOT_TILES = 6;

/** About two screens' worth. */
const MAX_PLOTS = 80;

/** A pellet's picture reaches this far from its middle, in tiles, and no hedge's does. */
const PELLET_REACH = 0.3;

const STAR = 'M0-.5Q.09-.09.5 0Q.09.09 0 .5Q-.09.09-.5 0Q-.09-.09 0-.5';
const STAR_POSES = 12;
const STAR_POSE_MS = 90;

interface PaintedPlot {
  readonly sheet: OffscreenCanvasRenderingContext2D;
  readonly pellets: { index: number; x: number; y: number; isPower: boolean; isShown: boolean }[];
}

/**
 * The hedges and the pellets. They are kept in square plots, each painted as it first comes into
 * sight and touched up when a pellet goes, so a frame costs one copy for each plot.
 */
export class Garden {
  readonly #maze: Maze;
  readonly #plots = new Map<number, PaintedPlot>();
  readonly #stars = new Sprites(2.2);
  #edition = '';

  constructor(maze: Maze) {
    this.#maze = maze;
  }

  /** The brush's units are device pixels. */
  draw(brush: Brush, camera: Camera, board: Board, timeMs: number): void {
    const { left, top, right, bottom, tilePixels } = camera;
    const edition = `${tilePixels} ${board.level}`;
    if (edition !== this.#edition) this.#plots.clear();
    this.#edition = edition;
    const { width, height } = this.#maze.haunt;
    const first = (edge: number): number => Math.max(0, Math.floor(edge / PLOT_TILES) * PLOT_TILES);
    const stars: PaintedPlot['pellets'] = [];
    for (let y = first(top); y < Math.min(bottom, height); y += PLOT_TILES) {
      for (let x = first(left); x < Math.min(right, width); x += PLOT_TILES) {
        const plot = this.#plotAt(x, y, tilePixels, board.level);
        touchUp(plot, board);
        const [across, down] = [(x - left) * tilePixels, (y - top) * tilePixels];
        brush.drawImage(plot.sheet.canvas, Math.round(across), Math.round(down));
        stars.push(...plot.pellets.filter(({ isPower, isShown }) => isPower && isShown));
      }
    }
    const pose = Math.floor(timeMs / STAR_POSE_MS) % STAR_POSES;
    for (const star of stars) {
      this.#stars.stamp(brush, camera, star, pose, (sheet) => paintStar(sheet, pose / STAR_POSES));
    }
  }

  #plotAt(left: number, top: number, tilePixels: number, level: number): PaintedPlot {
    const corner = top * this.#maze.haunt.width + left;
    const plot = this.#plots.get(corner) ?? paintPlot(this.#maze, left, top, tilePixels, level);
    // Setting it anew keeps the map in order of use, so the oldest goes first.
    this.#plots.delete(corner);
    this.#plots.set(corner, plot);
    const [oldest] = this.#plots.keys();
    if (this.#plots.size > MAX_PLOTS && oldest !== undefined) this.#plots.delete(oldest);
    return plot;
  }
}

function paintPlot(
  maze: Maze,
  left: number,
  top: number,
  tilePixels: number,
  level: number,
): PaintedPlot {
  const sheet = newSheet(PLOT_TILES * tilePixels, PLOT_TILES * tilePixels);
  sheet.scale(tilePixels, tilePixels);
  sheet.translate(0.5 - left, 0.5 - top);
  paintHedges(sheet, maze, { left, top, side: PLOT_TILES }, seasonOf(level));
  const { width, height } = maze.haunt;
  const pellets: PaintedPlot['pellets'] = [];
  for (let y = top; y < Math.min(height, top + PLOT_TILES); y++) {
    for (let x = left; x < Math.min(width, left + PLOT_TILES); x++) {
      const index = maze.pelletAt[y * width + x] ?? -1;
      const pellet = maze.pellets[index];
      if (pellet) pellets.push({ index, x, y, isPower: pellet.isPower, isShown: false });
    }
  }
  return { sheet, pellets };
}

function touchUp({ sheet, pellets }: PaintedPlot, board: Board): void {
  for (const pellet of pellets) {
    if (pellet.isShown !== isEaten(board, pellet.index)) continue;
    pellet.isShown = !pellet.isShown;
    const { x, y, isPower, isShown } = pellet;
    sheet.clearRect(x - PELLET_REACH, y - PELLET_REACH, 2 * PELLET_REACH, 2 * PELLET_REACH);
    if (!isShown || isPower) continue;
    disc(sheet, `${PALETTE.pellet}1c`, x, y, 0.2);
    disc(sheet, PALETTE.pellet, x, y, 0.105);
  }
}

/** A power pellet. `phase` runs from 0 to 1 as it twinkles. */
function paintStar(sheet: Brush, phase: number): void {
  const swell = Math.sin(Math.PI * phase);
  glow(sheet, PALETTE.power, 1.1, 0.4 + 0.25 * swell);
  sheet.save();
  sheet.rotate(Math.PI / 4);
  sheet.scale(0.8 - 0.2 * swell, 0.8 - 0.2 * swell);
  fill(sheet, new Path2D(STAR), PALETTE.power);
  sheet.restore();
  sheet.scale(0.95 + 0.25 * swell, 0.95 + 0.25 * swell);
  fill(sheet, new Path2D(STAR), PALETTE.white);
}
