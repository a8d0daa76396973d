import { PALETTE } from './palette.ts';

/** The screen's context, or that of a picture which is painted once and kept. */
export type Brush = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export const TURN = 2 * Math.PI;

export function newSheet(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const sheet = new OffscreenCanvas(width, height).getContext('2d');
  if (sheet === null) throw new Error('This browser cannot draw on a canvas.');
  return sheet;
}

export function disc(brush: Brush, color: string, x: number, y: number, radius: number): void {
  brush.fillStyle = color;
  brush.beginPath();
  brush.arc(x, y, radius, 0, TURN);
  brush.fill();
}

/** A light about the origin. `color` is `#rrggbb`, and `strength` runs from 0 to 1. */
export function glow(brush: Brush, color: string, radius: number, strength: number): void {
  const light = brush.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, color);
  light.addColorStop(0.3, `${color}70`);
  light.addColorStop(0.65, `${color}1c`);
  light.addColorStop(1, `${color}00`);
  brush.save();
  brush.globalAlpha *= strength;
  brush.fillStyle = light;
  brush.fillRect(-radius, -radius, 2 * radius, 2 * radius);
  brush.restore();
}

export function stroke(brush: Brush, path: Path2D, color: string, width: number): void {
  brush.strokeStyle = color;
  brush.lineWidth = width;
  brush.lineCap = brush.lineJoin = 'round';
  brush.stroke(path);
}

export function fill(brush: Brush, path: Path2D, color: string): void {
  brush.fillStyle = color;
  brush.fill(path);
}

const shapes = new Map<string, Path2D>();

/** Parses a fixed SVG path, once. */
export function shapeOf(path: string): Path2D {
  const shape = shapes.get(path) ?? new Path2D(path);
  shapes.set(path, shape);
  return shape;
}

/** Part of a circle about the origin, clockwise from the top. */
export function ring(radius: number, share = 1): Path2D {
  const path = new Path2D();
  path.arc(0, 0, radius, -TURN / 4, TURN * (share - 1 / 4));
  return path;
}

/** Browsers hint and cache glyphs by font size, so all text has this one, and is scaled. */
const FONT_PIXELS = 32;
const FONT = `800 ${FONT_PIXELS}px ui-rounded, system-ui, sans-serif`;

export interface Lettering {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly color: string;
}

/** Centred text, with a dark rim that keeps it legible over anything. */
export function write(brush: Brush, text: string, { x, y, size, color }: Lettering): void {
  brush.save();
  brush.translate(x, y);
  brush.scale(size / FONT_PIXELS, size / FONT_PIXELS);
  brush.font = FONT;
  brush.textAlign = 'center';
  brush.textBaseline = 'middle';
  brush.lineJoin = 'round';
  brush.lineWidth = FONT_PIXELS / 4;
  brush.strokeStyle = PALETTE.night;
  brush.strokeText(text, 0, 0);
  brush.fillStyle = color;
  brush.fillText(text, 0, 0);
  brush.restore();
}
