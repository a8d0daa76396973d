import { Paint, type Brush, type Point } from 'ghostloop/client';
import type { Grid } from 'ghostloop/pathfinding';
import { SIGHT, TILE } from '../rules/measures.ts';
import { PALETTE } from './palette.ts';
import { along } from './places.ts';

const SIGHT_TILES = SIGHT / TILE;

/** These round off the light's far edge. */
const EVEN_RAYS = 72;

/** A ray goes to either side of each corner, so that a shadow's edge is sharp and never flickers. */
const GRAZE_RADIANS = 0.0005;

/** Beyond the map all is wall. */
export function isWall(grid: Grid, x: number, y: number): boolean {
  return x < 0 || y < 0 || x >= grid.width || y >= grid.height || !grid.isOpen(y * grid.width + x);
}

/** How many tiles a ray goes before it meets a wall, up to `limit`. */
export function reachOf(grid: Grid, from: Point, radians: number, limit: number): number {
  const [across, down] = [Math.cos(radians), Math.sin(radians)];
  const [stepX, stepY] = [across < 0 ? -1 : 1, down < 0 ? -1 : 1];
  let [x, y] = [Math.round(from.x), Math.round(from.y)];
  for (;;) {
    const toSide = Math.abs((x + stepX / 2 - from.x) / across);
    const toEnd = down === 0 ? Infinity : Math.abs((y + stepY / 2 - from.y) / down);
    const reach = Math.min(toSide, toEnd);
    if (!(reach < limit)) return limit;
    if (toSide < toEnd) x += stepX;
    else y += stepY;
    if (isWall(grid, x, y)) return reach;
  }
}

/** The outline of all that is in sight from a point, clockwise. */
export function outlineOfSight(grid: Grid, from: Point): Point[] {
  const rays = Array.from({ length: EVEN_RAYS }, (_, ray) => (ray / EVEN_RAYS - 0.5) * Paint.TURN);
  const [left, top] = [Math.floor(from.x - SIGHT_TILES), Math.floor(from.y - SIGHT_TILES)];
  for (let y = top; y <= top + 2 * SIGHT_TILES; y++) {
    for (let x = left; x <= left + 2 * SIGHT_TILES; x++) {
      if (!isCorner(grid, x, y)) continue;
      const radians = Math.atan2(y + 0.5 - from.y, x + 0.5 - from.x);
      rays.push(radians - GRAZE_RADIANS, radians + GRAZE_RADIANS);
    }
  }
  return rays
    .sort((first, second) => first - second)
    .map((radians) => along(from, radians, reachOf(grid, from, radians, SIGHT_TILES)));
}

/** Whether walls turn or end at a cell's bottom right corner. */
function isCorner(grid: Grid, x: number, y: number): boolean {
  const [here, right] = [isWall(grid, x, y), isWall(grid, x + 1, y)];
  const [below, beyond] = [isWall(grid, x, y + 1), isWall(grid, x + 1, y + 1)];
  return !(here === right && below === beyond) && !(here === below && right === beyond);
}

/** Lights the floor that the master tells of, and no other. It goes under the walls, in tiles. */
export function drawLamplight(brush: Brush, grid: Grid, from: Point, isShaded: boolean): void {
  brush.beginPath();
  for (const { x, y } of outlineOfSight(grid, from)) brush.lineTo(x, y);
  brush.fillStyle = isShaded ? shadeAbout(brush, from) : PALETTE.lamp;
  brush.fill();
}

function shadeAbout(brush: Brush, { x, y }: Point): CanvasGradient {
  const shade = brush.createRadialGradient(x, y, 0, x, y, SIGHT_TILES);
  shade.addColorStop(0, PALETTE.lampNear);
  shade.addColorStop(0.4, PALETTE.lamp);
  shade.addColorStop(0.93, PALETTE.lampFar);
  shade.addColorStop(1, PALETTE.dark);
  return shade;
}
