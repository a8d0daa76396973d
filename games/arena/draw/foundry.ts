import { Backdrop, Paint, type Brush, type Plot } from 'ghostloop/client';
import type { Grid } from 'ghostloop/pathfinding';
import type { Floor } from '../rules/floor.ts';
import { isWall } from './lamplight.ts';
import { PALETTE } from './palette.ts';
import { inTiles } from './places.ts';

/** In tiles. A wall fills its cell exactly, since shots and sight stop there. */
const EDGE = 0.07;
const BEVEL = 0.24;
const SEAM = 0.035;

const AROUND = [-1, 0, 1];

/** The walls, and the floor's markings. The floor itself is clear, so that light shows through it. */
export function foundryOf(floor: Floor): Backdrop {
  return new Backdrop({
    size: floor.grid,
    paint(sheet, plot) {
      paintPlates(sheet, floor.grid, plot);
      paintPads(sheet, floor);
      paintWalls(sheet, floor.grid, plot);
    },
  });
}

/** For tiles of a few pixels, where only the walls' shapes can be made out. */
export function planOf({ grid }: Floor): Backdrop {
  return new Backdrop({
    size: grid,
    paint(sheet, plot) {
      sheet.fillStyle = PALETTE.planWall;
      forEachCell(
        grid,
        plot,
        (x, y) => isWall(grid, x, y) && sheet.fillRect(x - 0.5, y - 0.5, 1, 1),
      );
    },
  });
}

function forEachCell(grid: Grid, plot: Plot, visit: (x: number, y: number) => void): void {
  for (let y = plot.top; y < Math.min(grid.height, plot.top + plot.side); y++) {
    for (let x = plot.left; x < Math.min(grid.width, plot.left + plot.side); x++) visit(x, y);
  }
}

/** The same for a cell whichever plot paints it, from 0 to 255. */
function scatterOf(x: number, y: number): number {
  return Math.imul(x * 89 + y * 233 + x * y * 7, 0x85ebca6b) >>> 24;
}

function paintPlates(sheet: Brush, grid: Grid, plot: Plot): void {
  const [seams, sheen] = [new Path2D(), new Path2D()];
  forEachCell(grid, plot, (x, y) => {
    if (isWall(grid, x, y)) return;
    seams.rect(x - 0.5, y - 0.5, 1, SEAM);
    seams.rect(x - 0.5, y - 0.5, SEAM, 1);
    if (isWall(grid, x, y - 1)) seams.rect(x - 0.5, y - 0.5, 1, 0.2);
    if ((x + y) % 2 === 0) sheen.rect(x - 0.5, y - 0.5, 1, 1);
    if (scatterOf(x, y) < 10)
      for (const slot of AROUND) seams.roundRect(x - 0.26, y + slot * 0.2 - 0.04, 0.56, 0.1, 0.05);
  });
  Paint.fill(sheet, sheen, '#ffffff06');
  Paint.fill(sheet, seams, `${PALETTE.dark}58`);
}

function paintPads(sheet: Brush, { pads }: Floor): void {
  const rings = new Path2D();
  for (const { x, y } of pads.map(inTiles)) {
    for (let quarter = 0; quarter < 4; quarter++) {
      const arc = new Path2D();
      arc.arc(x, y, 0.42, (quarter + 0.15) * (Paint.TURN / 4), (quarter + 0.85) * (Paint.TURN / 4));
      rings.addPath(arc);
    }
  }
  Paint.stroke(sheet, rings, `${PALETTE.brass}70`, 0.05);
}

/** Three layers, each set further in from the floor than the last. */
function paintWalls(sheet: Brush, grid: Grid, plot: Plot): void {
  const layers = [
    { inset: 0, color: PALETTE.brass, path: new Path2D() },
    { inset: EDGE, color: PALETTE.wallInlay, path: new Path2D() },
    { inset: BEVEL, color: PALETTE.wall, path: new Path2D() },
  ];
  const rivets = new Path2D();
  forEachCell(grid, plot, (x, y) => {
    if (!isWall(grid, x, y)) return;
    for (const { inset, path } of layers) traceWall(path, grid, x, y, inset);
    if (scatterOf(x, y) % 3 !== 0) return;
    rivets.moveTo(x, y);
    rivets.arc(x, y, 0.07, 0, Paint.TURN);
  });
  for (const { path, color } of layers) Paint.fill(sheet, path, color);
  Paint.fill(sheet, rivets, `${PALETTE.brass}48`);
}

/** A cell is nine patches. Each outer one is wall only if all the cells that it touches are. */
function traceWall(path: Path2D, grid: Grid, x: number, y: number, inset: number): void {
  const startOf = (side: number): number =>
    side < 0 ? -0.5 : side > 0 ? 0.5 - inset : inset - 0.5;
  const sizeOf = (side: number): number => (side === 0 ? 1 - 2 * inset : inset);
  for (const down of AROUND) {
    for (const across of AROUND) {
      const isJoined =
        isWall(grid, x + across, y) &&
        isWall(grid, x, y + down) &&
        isWall(grid, x + across, y + down);
      if (isJoined) path.rect(x + startOf(across), y + startOf(down), sizeOf(across), sizeOf(down));
    }
  }
}
