import { Paint, type Brush, type Point } from 'ghostloop/client';
import { INK, SHADE } from './palette.ts';

const OUTLINE = 0.045;

/** Fills an SVG path, and gives it the outline that everything here has. */
export function shape(brush: Brush, path: string, color: string, outline = OUTLINE): void {
  const outlined = Paint.shapeOf(path);
  Paint.fill(brush, outlined, color);
  if (outline > 0) Paint.stroke(brush, outlined, INK, outline);
}

export function line(brush: Brush, path: string, color = INK, width = OUTLINE): void {
  Paint.stroke(brush, Paint.shapeOf(path), color, width);
}

export function oval(x: number, y: number, across: number, down = across): string {
  return `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;
}

export function shadow(brush: Brush, radius: number): void {
  shape(brush, oval(0, 0, radius, radius / 3), SHADE, 0);
}

/** Lets `paint` work about a point, at a scale. */
export function at(brush: Brush, { x, y }: Point, scale: number, paint: () => void): void {
  brush.save();
  brush.translate(x, y);
  brush.scale(scale, scale);
  paint();
  brush.restore();
}

/** A bar one unit wide, about the origin. */
export function gauge(brush: Brush, share: number, color: string): void {
  line(brush, 'M-.5 0h1', INK, 0.17);
  if (share <= 0) return;
  const filled = new Path2D(`M-.5 0h${Math.min(1, share)}`);
  Paint.stroke(brush, filled, color, 0.1);
}
