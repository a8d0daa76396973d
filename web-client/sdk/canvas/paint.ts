import type { Point } from '../glide.ts';

/** The screen's context, or that of a picture which is painted once and kept. */
export type Brush = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Where and how `Paint.write` sets a text, in the brush's units. */
export interface Lettering {
  /** Of the text's middle, unless `align` says otherwise. */
  readonly x: number;
  /** Of the text's middle. */
  readonly y: number;
  /** The font's size. */
  readonly size: number;
  /** A CSS colour. */
  readonly color: string;
  /** `center` unless given. */
  readonly align?: CanvasTextAlign;
  /** A wider text is squeezed to this. */
  readonly maxWidth?: number;
}

const TURN = 2 * Math.PI;

/** Browsers hint and cache glyphs by font size, so all text has this one, and is scaled. */
const FONT_PIXELS = 32;
const FONT = `800 ${FONT_PIXELS}px ui-rounded, system-ui, sans-serif`;
const TEXT_RIM = '#0a0e22';

const MAX_SHAPES = 512;
const shapes = new Map<string, Path2D>();

function newSheet(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const sheet = new OffscreenCanvas(width, height).getContext('2d');
  if (sheet === null) throw new Error('This browser cannot draw on a canvas.');
  return sheet;
}

function disc(brush: Brush, color: string, x: number, y: number, radius: number): void {
  brush.fillStyle = color;
  brush.beginPath();
  brush.arc(x, y, radius, 0, TURN);
  brush.fill();
}

function glow(brush: Brush, color: string, radius: number, strength: number): void {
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

function stroke(brush: Brush, path: Path2D, color: string, width: number): void {
  brush.strokeStyle = color;
  brush.lineWidth = width;
  brush.lineCap = brush.lineJoin = 'round';
  brush.stroke(path);
}

function fill(brush: Brush, path: Path2D, color: string): void {
  brush.fillStyle = color;
  brush.fill(path);
}

function shapeOf(path: string): Path2D {
  if (shapes.size > MAX_SHAPES) shapes.clear();
  const shape = shapes.get(path) ?? new Path2D(path);
  shapes.set(path, shape);
  return shape;
}

function ring(radius: number, share = 1): Path2D {
  const path = new Path2D();
  path.arc(0, 0, radius, -TURN / 4, TURN * (share - 1 / 4));
  return path;
}

function scatter(index: number): Point {
  // Multiples of these two, from the plastic number, never fall into rows.
  return { x: (index * 0.754878) % 1, y: (index * 0.56984) % 1 };
}

function write(brush: Brush, text: string, lettering: Lettering): void {
  const { x, y, size, color, align = 'center', maxWidth } = lettering;
  const scale = size / FONT_PIXELS;
  const width = maxWidth === undefined ? undefined : maxWidth / scale;
  brush.save();
  brush.translate(x, y);
  brush.scale(scale, scale);
  brush.font = FONT;
  brush.textAlign = align;
  brush.textBaseline = 'middle';
  brush.lineJoin = 'round';
  brush.lineWidth = FONT_PIXELS / 4;
  brush.strokeStyle = TEXT_RIM;
  brush.strokeText(text, 0, 0, width);
  brush.fillStyle = color;
  brush.fillText(text, 0, 0, width);
  brush.restore();
}

/** Short strokes for a 2D canvas. Each works in the brush's own units. */
export const Paint = {
  /** A whole turn, in radians. */
  TURN,
  /** A picture to paint off the screen, with its size in pixels. */
  newSheet,
  /** Fills a circle. */
  disc,
  /** A light about the origin. `color` is `#rrggbb`, and `strength` runs from 0 to 1. */
  glow,
  /** Draws along a path, with round ends and corners. */
  stroke,
  /** Fills a path. */
  fill,
  /** Parses a fixed SVG path, once. */
  shapeOf,
  /** A share of a circle about the origin, clockwise from the top. */
  ring,
  /** The `index`th of a run of points that cover the unit square evenly, with no pattern to see. */
  scatter,
  /** Bold text, with a dark rim that keeps it legible over anything. */
  write,
} as const;
