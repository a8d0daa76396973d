import type { Moment, Surface } from 'ghostloop/client';
import type { Grid } from 'ghostloop/pathfinding';
import { isEaten } from '../rules/board.ts';
import type { Maze } from '../rules/maze.ts';
import { moveAt } from '../rules/moves.ts';
import { gapBetween, placeOfGhost, placeOfRunner, type Place } from '../rules/places.ts';
import { DOWN_FRAMES } from '../rules/referee.ts';
import { firstSeat } from '../rules/sight.ts';
import { FRAME_RATE, TILE, type Board, type Options, type Runner } from '../rules/state.ts';
import { aim, sees, type Camera, type Point } from './camera.ts';
import { discs, drawGhost, drawRunner } from './figures.ts';
import { PALETTE, seatColor } from './palette.ts';
import { Walls } from './walls.ts';

const WARNING_FRAMES = 2 * FRAME_RATE;

type ChaseMoment = Moment<Board, Options, Maze>;

/** Draws one moment of the chase. Everything is placed between its frame and the next. */
export class Painter {
  readonly #walls: Walls;

  constructor(maze: Maze) {
    this.#walls = new Walls(maze);
  }

  draw(surface: Surface, moment: ChaseMoment): void {
    const { context, width, height, pixelRatio } = surface;
    const { haunt } = moment.world;
    const { runners } = moment.view;
    const seat = runners.has(moment.seat) ? moment.seat : firstSeat(moment.view);
    const followed = runners.get(seat);
    const focus = followed ? pointOfRunner(moment, seat, followed) : { x: 0, y: 0 };
    const camera = aim(surface, haunt, focus);
    context.fillStyle = PALETTE.night;
    context.fillRect(0, 0, width, height);

    context.save();
    context.scale(camera.tilePixels / pixelRatio, camera.tilePixels / pixelRatio);
    context.translate(-camera.left, -camera.top);
    context.beginPath();
    context.rect(0, 0, haunt.width, haunt.height);
    context.clip();
    this.#walls.draw(context, camera);
    context.translate(0.5, 0.5);
    drawPellets(surface, moment, camera);
    drawGhosts(surface, moment, camera);
    drawRunners(surface, moment);
    context.restore();
    drawBanner(surface, moment);
  }
}

function between(grid: Grid, from: Place, to: Place, fraction: number): Point {
  const gap = gapBetween(grid, from, to);
  return { x: (from.x + gap.x * fraction) / TILE, y: (from.y + gap.y * fraction) / TILE };
}

function pointOfRunner(
  { world: { haunt }, next, fraction }: ChaseMoment,
  seat: number,
  runner: Runner,
): Point {
  const ahead = next.runners.get(seat) ?? runner;
  return between(haunt, placeOfRunner(haunt, runner), placeOfRunner(haunt, ahead), fraction);
}

/** Draws a figure at a point, and once more at a tunnel's other mouth while it is in both. */
function drawAt(
  context: CanvasRenderingContext2D,
  grid: Grid,
  { x, y }: Point,
  draw: () => void,
): void {
  const beyond = (value: number, size: number): number =>
    value < 0 ? size : value > size - 1 ? -size : 0;
  const shift = { x: beyond(x, grid.width), y: beyond(y, grid.height) };
  for (const times of shift.x === 0 && shift.y === 0 ? [0] : [0, 1]) {
    context.save();
    context.translate(x + times * shift.x, y + times * shift.y);
    draw();
    context.restore();
  }
}

function drawPellets(
  { context, timeMs }: Surface,
  { view, world }: ChaseMoment,
  camera: Camera,
): void {
  const plain: [number, number][] = [];
  const power: [number, number][] = [];
  for (const [index, { cell, isPower }] of world.pellets.entries()) {
    const point = { x: world.floor.x(cell), y: world.floor.y(cell) };
    if (sees(camera, point) && !isEaten(view, index))
      (isPower ? power : plain).push([point.x, point.y]);
  }
  discs(context, PALETTE.pellet, 0.11, ...plain);
  discs(context, `${PALETTE.power}38`, 0.46 + 0.08 * Math.sin(timeMs / 180), ...power);
  discs(context, PALETTE.power, 0.28, ...power);
}

function drawGhosts({ context, timeMs }: Surface, moment: ChaseMoment, camera: Camera): void {
  const {
    view,
    next,
    fraction,
    world: { haunt },
  } = moment;
  const isFlashing = view.frightFrames < WARNING_FRAMES && view.frightFrames % 10 < 5;
  for (const [id, ghost] of view.ghosts) {
    const to = placeOfGhost(haunt, next, id, next.ghosts.get(id) ?? ghost);
    const point = between(haunt, placeOfGhost(haunt, view, id, ghost), to, fraction);
    if (!sees(camera, point)) continue;
    const look = { id, heading: moveAt(ghost.ahead, 0), mood: ghost.mood, isFlashing, timeMs };
    drawAt(context, haunt, point, () => drawGhost(context, look));
  }
}

function drawRunners({ context, timeMs }: Surface, moment: ChaseMoment): void {
  for (const [seat, runner] of moment.view.runners) {
    if (runner.lives === 0 && runner.downFrames === 0) continue;
    const point = pointOfRunner(moment, seat, runner);
    // The next frame's heading, so that a turn shows at once.
    const { heading, steps } = moment.next.runners.get(seat) ?? runner;
    const look = {
      seat,
      heading,
      isMoving: steps !== runner.steps,
      hasShield: runner.shieldFrames > 0,
      timeMs,
    };
    drawAt(context, moment.world.haunt, point, () => {
      if (seat === moment.seat && runner.shieldFrames > 0) drawPointer(context, seat);
      context.globalAlpha = runner.isAway ? 0.3 : 1;
      if (runner.downFrames > 0) {
        const left = runner.downFrames / DOWN_FRAMES;
        context.scale(left, left);
        context.rotate(timeMs / 90);
      }
      drawRunner(context, look);
    });
  }
}

/** Shows a player which runner is theirs as it enters. */
function drawPointer(context: CanvasRenderingContext2D, seat: number): void {
  context.fillStyle = seatColor(seat);
  context.beginPath();
  context.moveTo(0, -0.85);
  context.lineTo(-0.35, -1.35);
  context.lineTo(0.35, -1.35);
  context.fill();
}

function drawBanner({ context, width, height }: Surface, { view, seat }: ChaseMoment): void {
  const isOut = view.runners.get(seat)?.lives === 0;
  if (view.readyFrames === 0 && !isOut) return;
  context.fillStyle = `${PALETTE.night}d8`;
  context.fillRect(0, height * 0.2 - 26, width, 52);
  context.fillStyle = PALETTE.white;
  context.font = '700 22px ui-rounded, system-ui, sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillText(
    isOut ? 'Out of lives' : `Level ${view.level}: get ready`,
    width / 2,
    height * 0.2,
  );
}
