import { Backdrop, Paint, Sprites, type Brush, type Camera, type Plot } from 'ghostloop/client';
import { isEaten } from '../rules/board.ts';
import type { Maze } from '../rules/maze.ts';
import type { Board } from '../rules/state.ts';
import { paintHedges } from './hedges.ts';
import { PALETTE, seasonOf } from './palette.ts';

/** A pellet's picture reaches this far from its middle, in tiles, and no hedge's does. */
const PELLET_REACH = 0.3;

const STAR = 'M0-.5Q.09-.09.5 0Q.09.09 0 .5Q-.09.09-.5 0Q-.09-.09 0-.5';
const STAR_POSES = 12;
const STAR_POSE_MS = 90;

interface Pellet {
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly isPower: boolean;
  isShown: boolean;
}

/** The hedges and the pellets. A plot is touched up when a pellet goes. */
export class Garden {
  readonly #maze: Maze;
  readonly #stars = new Sprites(2.2);
  #painted: { level: number; backdrop: Backdrop<Pellet[]> } | undefined;

  constructor(maze: Maze) {
    this.#maze = maze;
  }

  /** The brush's units are device pixels. */
  draw(brush: Brush, camera: Camera, board: Board, timeMs: number): void {
    const stars: Pellet[] = [];
    this.#backdropOf(board.level).draw(brush, camera, (sheet, pellets) => {
      touchUp(sheet, pellets, board);
      stars.push(...pellets.filter(({ isPower, isShown }) => isPower && isShown));
    });
    const pose = Math.floor(timeMs / STAR_POSE_MS) % STAR_POSES;
    for (const star of stars) {
      this.#stars.stamp(brush, camera, star, pose, (sheet) => paintStar(sheet, pose / STAR_POSES));
    }
  }

  #backdropOf(level: number): Backdrop<Pellet[]> {
    if (this.#painted?.level === level) return this.#painted.backdrop;
    const backdrop = new Backdrop({
      size: this.#maze.haunt,
      paint: (sheet, plot) => {
        paintHedges(sheet, this.#maze, plot, seasonOf(level));
        return pelletsIn(this.#maze, plot);
      },
    });
    this.#painted = { level, backdrop };
    return backdrop;
  }
}

function pelletsIn(maze: Maze, { left, top, side }: Plot): Pellet[] {
  const { width, height } = maze.haunt;
  const pellets: Pellet[] = [];
  for (let y = top; y < Math.min(height, top + side); y++) {
    for (let x = left; x < Math.min(width, left + side); x++) {
      const index = maze.pelletAt[y * width + x] ?? -1;
      const pellet = maze.pellets[index];
      if (pellet) pellets.push({ index, x, y, isPower: pellet.isPower, isShown: false });
    }
  }
  return pellets;
}

function touchUp(sheet: Brush, pellets: Pellet[], board: Board): void {
  for (const pellet of pellets) {
    if (pellet.isShown !== isEaten(board, pellet.index)) continue;
    pellet.isShown = !pellet.isShown;
    const { x, y, isPower, isShown } = pellet;
    sheet.clearRect(x - PELLET_REACH, y - PELLET_REACH, 2 * PELLET_REACH, 2 * PELLET_REACH);
    if (!isShown || isPower) continue;
    Paint.disc(sheet, `${PALETTE.pellet}1c`, x, y, 0.2);
    Paint.disc(sheet, PALETTE.pellet, x, y, 0.105);
  }
}

/** A power pellet. `phase` runs from 0 to 1 as it twinkles. */
function paintStar(sheet: Brush, phase: number): void {
  const swell = Math.sin(Math.PI * phase);
  Paint.glow(sheet, PALETTE.power, 1.1, 0.4 + 0.25 * swell);
  sheet.save();
  sheet.rotate(Math.PI / 4);
  sheet.scale(0.8 - 0.2 * swell, 0.8 - 0.2 * swell);
  Paint.fill(sheet, new Path2D(STAR), PALETTE.power);
  sheet.restore();
  sheet.scale(0.95 + 0.25 * swell, 0.95 + 0.25 * swell);
  Paint.fill(sheet, new Path2D(STAR), PALETTE.white);
}
