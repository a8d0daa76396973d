import type { Insight, Point, Surface } from 'ghostloop/client';
import type { Maze } from '../rules/maze.ts';
import { isInPlay } from '../rules/runners.ts';
import { firstSeat } from '../rules/sight.ts';
import type { Board, ChaseScene } from '../rules/state.ts';
import { Banners } from './banners.ts';
import { glow } from './brush.ts';
import { aim, atBothMouths, follow, type Camera } from './camera.ts';
import { celebrate } from './celebrate.ts';
import { confirmedCues, promptCues, type Cue } from './cues.ts';
import { drawNameTag, drawRunner } from './fireflies.ts';
import { Garden } from './garden.ts';
import { Ghosts } from './ghosts.ts';
import { Minimap } from './minimap.ts';
import { drawMotes } from './motes.ts';
import { PALETTE, seatColor } from './palette.ts';
import { drawPlans } from './plans.ts';
import { Positions, type ChaseMoment } from './positions.ts';
import { Sparks } from './sparks.ts';
import { Sprites } from './sprites.ts';

const LANTERN_TILES = 2.6;

/** What the painter needs of a match. */
interface Shown {
  readonly world: Maze;
  readonly insight: Insight | undefined;
}

/** Draws the chase in layers, from the garden up to the banners. */
export class Painter {
  readonly #match: Shown;
  readonly #play: (cue: Cue) => void;
  readonly #positions = new Positions();
  readonly #garden: Garden;
  readonly #lanterns = new Sprites(2 * LANTERN_TILES);
  readonly #ghosts = new Ghosts(this.#positions);
  readonly #sparks = new Sparks();
  readonly #banners = new Banners();
  #minimap: Minimap | undefined;
  #camera: Camera | undefined;
  #focus: Point = { x: 0, y: 0 };
  #timeMs = -Infinity;
  #sent: Board | undefined;

  constructor(match: Shown, play: (cue: Cue) => void) {
    this.#match = match;
    this.#play = play;
    this.#garden = new Garden(match.world);
  }

  stepped(before: ChaseScene, after: ChaseScene): void {
    for (const cue of promptCues(before, after)) this.#show(cue);
  }

  confirmed(before: ChaseScene, after: ChaseScene): void {
    this.#sent = after.view;
    for (const cue of confirmedCues(before, after)) this.#show(cue);
  }

  draw(surface: Surface, moment: ChaseMoment): void {
    const { context, width, height, timeMs } = surface;
    this.#positions.advance(moment, timeMs);
    const camera = this.#aim(surface, moment);
    context.fillStyle = PALETTE.night;
    context.fillRect(0, 0, width, height);
    context.save();
    context.resetTransform();
    this.#drawMaze(surface, camera, moment);
    if (!camera.showsAll) {
      this.#minimap ??= new Minimap(moment.world);
      this.#minimap.draw(surface, camera, moment.view, this.#positions);
    }
    context.restore();
    this.#banners.draw(surface, moment);
  }

  #show(cue: Cue): void {
    this.#play(cue);
    this.#banners.take(cue, this.#timeMs);
    if (this.#camera) celebrate(this.#sparks, cue, this.#match.world.haunt, this.#camera);
  }

  #aim(surface: Surface, { view, seat, world }: ChaseMoment): Camera {
    const followed = view.runners.has(seat) ? seat : firstSeat(view);
    const target = this.#positions.runner(followed) ?? this.#focus;
    this.#focus = follow(this.#focus, target, surface.timeMs - this.#timeMs);
    this.#timeMs = surface.timeMs;
    const camera = aim(surface, world.haunt, this.#focus);
    const shake = Math.round(this.#banners.shake(surface) * camera.tilePixels) / camera.tilePixels;
    this.#camera = { ...camera, left: camera.left + shake, right: camera.right + shake };
    return this.#camera;
  }

  /** Cached pictures are copied in device pixels, and the rest is drawn in tiles. */
  #drawMaze(surface: Surface, camera: Camera, moment: ChaseMoment): void {
    const { context, timeMs, effects, isCalm } = surface;
    const { left, top, tilePixels } = camera;
    const inTiles = (draw: () => void): void => {
      context.save();
      context.scale(tilePixels, tilePixels);
      context.translate(0.5 - left, 0.5 - top);
      draw();
      context.restore();
    };
    const { insight } = this.#match;
    const sent = this.#sent;
    this.#garden.draw(context, camera, moment.view, isCalm ? 0 : timeMs);
    if (effects === 'full') this.#drawLanterns(surface, camera, moment);
    if (insight && sent) {
      inTiles(() => drawPlans(context, camera, moment, this.#positions, { insight, sent }));
    }
    this.#ghosts.draw(surface, camera, moment, insight);
    inTiles(() => this.#drawRunners(surface, moment));
    if (moment.world.haunt.wraps) hideBeyondEdges(surface, camera, moment.world);
    if (effects === 'full') inTiles(() => drawMotes(surface, camera, moment.world.haunt));
    inTiles(() => this.#sparks.draw(surface));
  }

  #drawLanterns({ context }: Surface, camera: Camera, { view }: ChaseMoment): void {
    for (const [seat, runner] of view.runners) {
      const point = this.#positions.runner(seat);
      if (point === undefined || !isInPlay(runner)) continue;
      this.#lanterns.stamp(context, camera, point, seat, (sheet) =>
        glow(sheet, seatColor(seat), LANTERN_TILES, 0.42),
      );
    }
  }

  #drawRunners(surface: Surface, moment: ChaseMoment): void {
    const { context } = surface;
    for (const [seat, runner] of moment.view.runners) {
      const point = this.#positions.runner(seat);
      if (point === undefined || (runner.lives === 0 && runner.downFrames === 0)) continue;
      atBothMouths(moment.world.haunt, point, ({ x, y }) => {
        context.save();
        context.translate(x, y);
        drawRunner(surface, moment, this.#positions, [seat, runner]);
        context.restore();
      });
      drawNameTag(context, moment, seat, point);
    }
  }
}

/** A figure in a tunnel goes out of sight at the map's edge. This is cheaper than a clip. */
function hideBeyondEdges({ context }: Surface, camera: Camera, { haunt }: Maze): void {
  const { left, top, tilePixels } = camera;
  const band = 2;
  context.strokeStyle = PALETTE.night;
  context.lineWidth = band * tilePixels;
  context.strokeRect(
    (-left - band / 2) * tilePixels,
    (-top - band / 2) * tilePixels,
    (haunt.width + band) * tilePixels,
    (haunt.height + band) * tilePixels,
  );
}
