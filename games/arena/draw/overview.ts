import { Camera, Paint, Sprites, type Backdrop, type Brush, type Surface } from 'ghostloop/client';
import type { Floor } from '../rules/floor.ts';
import { AIMS, FATAL_WOUNDS } from '../rules/measures.ts';
import type { Figure } from '../rules/state.ts';
import { paintBody } from './bodies.ts';
import { foundryOf, planOf } from './foundry.ts';
import { colorOf, PALETTE, PICKUP_COLORS } from './palette.ts';
import { glideFighters, inTiles, radiansOf, type ArenaMoment } from './places.ts';
import { tracersOf, trailsOf } from './tracers.ts';

/** In CSS pixels. A figure is drawn as if its tile were at least this large. */
const LEAST_FIGURE_SIZE = 9;

/** In device pixels. Smaller tiles get plain walls. */
const LEAST_DETAILED_TILE = 12;

const HEADINGS = 16;
const FIGURE_SPAN_TILES = 1.7;

/** With more players than this, their names would hide the map. */
const MAX_NAMES = 16;
const NAME_SIZE = 11;

/** The whole map, as an operator is sent it. Each figure is one copy of a cached picture. */
export class Overview {
  readonly #foundry: Backdrop;
  readonly #plan: Backdrop;
  readonly #glide = glideFighters();
  /** A number for each kind and colour, which are few. */
  readonly #looks = new Map<string, number>();
  #figures = { zoom: 1, sprites: new Sprites(FIGURE_SPAN_TILES) };

  constructor({ world }: { readonly world: Floor }) {
    this.#foundry = foundryOf(world);
    this.#plan = planOf(world);
  }

  draw(surface: Surface, moment: ArenaMoment): void {
    const { context, width, height, pixelRatio, timeMs } = surface;
    const { grid } = moment.world;
    const { camera, scale } = fitWhole(surface, grid);
    const tileSize = (camera.tilePixels * scale) / pixelRatio;
    const zoom = Math.max(1, LEAST_FIGURE_SIZE / tileSize);
    this.#glide.advance(moment, timeMs);
    context.fillStyle = PALETTE.dark;
    context.fillRect(0, 0, width, height);
    context.save();
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.imageSmoothingEnabled = scale < 1;
    camera.inTiles(context, () => {
      context.fillStyle = PALETTE.lampFar;
      context.fillRect(-0.5, -0.5, grid.width, grid.height);
    });
    (camera.tilePixels < LEAST_DETAILED_TILE ? this.#plan : this.#foundry).draw(context, camera);
    camera.inTiles(context, () => drawSmallThings(context, moment, zoom));
    this.#drawFigures(context, camera, moment, zoom);
    camera.inTiles(context, () => this.#drawNames(context, moment, NAME_SIZE / tileSize));
    context.restore();
  }

  #drawFigures(brush: Brush, camera: Camera, { view }: ArenaMoment, zoom: number): void {
    if (zoom !== this.#figures.zoom)
      this.#figures = { zoom, sprites: new Sprites(FIGURE_SPAN_TILES * zoom) };
    for (const [seat, { kind, aim, wounds }] of view.others) {
      const at = this.#glide.place(seat);
      if (at === undefined) continue;
      const color = wounds >= FATAL_WOUNDS ? PALETTE.planWall : colorOf(kind, seat);
      const look = this.#looks.get(kind + color) ?? this.#looks.size;
      this.#looks.set(kind + color, look);
      const heading = Math.round((aim * HEADINGS) / AIMS) % HEADINGS;
      this.#figures.sprites.stamp(brush, camera, at, look * HEADINGS + heading, (sheet) => {
        sheet.scale(zoom, zoom);
        const radians = radiansOf((heading * AIMS) / HEADINGS);
        paintBody(sheet, { kind, color, radians, wounds: 0, gait: 0 });
      });
    }
  }

  #drawNames(brush: Brush, { view }: ArenaMoment, size: number): void {
    const players: [number, Figure][] = [...view.others].filter(
      ([, { kind }]) => kind === 'player',
    );
    if (players.length > MAX_NAMES) return;
    for (const [seat, { kind, nickname }] of players) {
      const at = this.#glide.place(seat);
      const lettering = { size, color: colorOf(kind, seat), maxWidth: 9 * size };
      if (at) Paint.write(brush, nickname, { ...lettering, x: at.x, y: at.y - 0.4 - size });
    }
  }
}

/** Tiles are whole pixels, so a map with more tiles than the canvas has pixels is also scaled down. */
export function fitWhole(
  { width, height, pixelRatio }: Pick<Surface, 'width' | 'height' | 'pixelRatio'>,
  map: { readonly width: number; readonly height: number },
): { camera: Camera; scale: number } {
  const fittingPixels = pixelRatio * Math.min(width / map.width, height / map.height);
  const tilePixels = Math.max(1, Math.floor(fittingPixels));
  const scale = Math.min(1, fittingPixels);
  const screen = { width, height, pixelRatio: pixelRatio / scale };
  const startOf = (tiles: number, span: number): number =>
    (tiles - (span * screen.pixelRatio) / tilePixels) / 2;
  const corner = { left: startOf(map.width, width), top: startOf(map.height, height) };
  return { camera: new Camera(screen, tilePixels, corner), scale };
}

/** Pick-ups as dots, and every shot in one path. */
function drawSmallThings(brush: Brush, moment: ArenaMoment, zoom: number): void {
  for (const [index, pickup] of moment.view.pickups) {
    const pad = moment.world.pads[index];
    const at = pad && inTiles(pad);
    if (at) Paint.disc(brush, PICKUP_COLORS[pickup], at.x, at.y, 0.2 * zoom);
  }
  brush.strokeStyle = PALETTE.hostileShot;
  brush.lineWidth = 0.12 * zoom;
  brush.stroke(trailsOf(tracersOf(moment), 0.6));
}
