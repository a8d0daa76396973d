import { Tile } from 'ghostloop';
import { Paint, type Brush, type Plot } from 'ghostloop/client';
import type { Maze } from '../rules/maze.ts';
import { PALETTE, type Season } from './palette.ts';

/** In tiles. A hedge is slimmer than its cell, which leaves the figures room. */
const HALF_WIDTH = 0.29;
const BEND = 0.36;

/** The corners of a square, clockwise. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
] as const;

interface Shape {
  readonly body: Path2D;
  readonly outline: Path2D;
}

/** Paints a plot's walls. The brush's units are tiles, and a whole number is a cell's middle. */
export function paintHedges(brush: Brush, maze: Maze, plot: Plot, season: Season): void {
  const { haunt, tiles } = maze;
  const cellAt = (x: number, y: number): number | undefined =>
    x >= 0 && y >= 0 && x < haunt.width && y < haunt.height ? y * haunt.width + x : undefined;
  const isWall = (x: number, y: number): boolean => {
    const cell = cellAt(x, y);
    return cell !== undefined && !haunt.isOpen(cell);
  };
  const hedge = { body: new Path2D(), outline: new Path2D() };
  const [leaves, doors] = [new Path2D(), new Path2D()];
  for (let y = plot.top - 1; y < plot.top + plot.side; y++) {
    for (let x = plot.left - 1; x < plot.left + plot.side; x++) {
      const walls = CORNERS.map(([across, down]) => isWall(x + across, y + down));
      traceSquare(hedge, x, y, walls);
      if (isWall(x, y)) traceLeaves(leaves, x, y);
      else if (tiles[cellAt(x, y) ?? -1] === Tile.door) traceDoor(doors, x, y, isWall(x - 1, y));
    }
  }
  Paint.stroke(brush, hedge.outline, `${season.edge}16`, 0.34);
  Paint.fill(brush, hedge.body, season.hedge);
  Paint.fill(brush, leaves, season.leaf);
  Paint.stroke(brush, hedge.outline, season.edge, 0.075);
  Paint.stroke(brush, doors, PALETTE.door, 0.11);
}

/** Marching squares: the hedge between the middles of four cells, of which `walls` are walls. */
function traceSquare({ body, outline }: Shape, x: number, y: number, walls: boolean[]): void {
  if (!walls.includes(false)) return body.rect(x, y, 1, 1);
  const isWall = (corner: number): boolean => walls[corner % 4] === true;
  CORNERS.forEach(([across, down], corner) => {
    if (!isWall(corner) || isWall(corner + 3)) return;
    // A run of walls starts at this corner. Each kind of run is one shape, turned into place.
    const [cos, sin] = [[1, 0, -1, 0][corner] ?? 0, [0, 1, 0, -1][corner] ?? 0];
    const place = { a: cos, b: sin, c: -sin, d: cos, e: x + across, f: y + down };
    const piece = pieceOf(isWall(corner + 1) ? (isWall(corner + 2) ? 3 : 2) : 1);
    body.addPath(piece.body, place);
    outline.addPath(piece.outline, place);
  });
}

/** The rounded end of one wall, the side of two, or the bend within three. */
function pieceOf(wallCount: 1 | 2 | 3): Shape {
  const far = 1 - HALF_WIDTH;
  const bend = `V${HALF_WIDTH + BEND}A${BEND} ${BEND} 0 0 0 ${far - BEND} ${HALF_WIDTH}`;
  const [edge = '', back] = {
    1: [`M${HALF_WIDTH} 0A${HALF_WIDTH} ${HALF_WIDTH} 0 0 1 0 ${HALF_WIDTH}`, 'V0z'],
    2: [`M1 ${HALF_WIDTH}H0`, 'V0H1z'],
    3: [`M${far} 1${bend}H0`, 'V0H1V1z'],
  }[wallCount];
  return { body: Paint.shapeOf(`${edge}${back}`), outline: Paint.shapeOf(edge) };
}

/** Scattered by the cell's place, so that neighbouring plots agree. */
function traceLeaves(leaves: Path2D, x: number, y: number): void {
  const scatter = Math.imul(x * 73 + y * 151 + x * y, 0x9e3779b1) >>> 24;
  if (scatter % 3 === 0) return;
  for (const lean of scatter % 3 === 1 ? [0] : [0, 1.5]) {
    const angle = (scatter / 256) * Paint.TURN + lean;
    const [across, down] = [0.1 * Math.cos(angle), 0.1 * Math.sin(angle)];
    leaves.moveTo(x + across, y + down);
    leaves.ellipse(x + across, y + down, 0.11, 0.055, angle, 0, Paint.TURN);
  }
}

/** A row of beads. */
function traceDoor(doors: Path2D, x: number, y: number, isAcross: boolean): void {
  for (const along of [-0.48, -0.24, 0, 0.24, 0.48]) {
    const [beadX, beadY] = isAcross ? [x + along, y] : [x, y + along];
    doors.moveTo(beadX, beadY);
    doors.lineTo(beadX + 0.01, beadY);
  }
}
