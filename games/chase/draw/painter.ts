import { Camera, Sparks, type Insight, type Point, type Surface } from 'ghostloop/client';
import type { Maze } from '../rules/maze.ts';
import { firstSeat } from '../rules/sight.ts';
import type { Board, ChaseScene } from '../rules/state.ts';
import { Banners } from './banners.ts';
import { aim } from './camera.ts';
import { celebrate } from './celebrate.ts';
import { confirmedCues, promptCues, type Cue } from './cues.ts';
import { Fireflies } from './fireflies.ts';
import { Garden } from './garden.ts';
import { Ghosts } from './ghosts.ts';
import { Minimap } from './minimap.ts';
import { drawMotes } from './motes.ts';
import { PALETTE } from './palette.ts';
import { drawPlans } from './plans.ts';
import { Positions, type ChaseMoment } from './positions.ts';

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
  readonly #fireflies = new Fireflies(this.#positions);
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
    context.imageSmoothingEnabled = false;
    this.#drawMaze(surface, camera, moment);
    if (!camera.fits(moment.world.haunt)) {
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
    this.#focus = Camera.follow(this.#focus, target, surface.timeMs - this.#timeMs);
    this.#timeMs = surface.timeMs;
    this.#camera = aim(surface, world.haunt, this.#focus).shifted(this.#banners.shake(surface));
    return this.#camera;
  }

  /** Cached pictures are copied in device pixels, and the rest is drawn in tiles. */
  #drawMaze(surface: Surface, camera: Camera, moment: ChaseMoment): void {
    const { context, timeMs, effects, isCalm } = surface;
    const { haunt } = moment.world;
    const { insight } = this.#match;
    const plans = insight && this.#sent && { insight, sent: this.#sent };
    this.#garden.draw(context, camera, moment.view, isCalm ? 0 : timeMs);
    if (effects === 'full') this.#fireflies.drawLanterns(surface, camera, moment);
    if (plans)
      camera.inTiles(context, () => drawPlans(context, camera, moment, this.#positions, plans));
    this.#ghosts.draw(surface, camera, moment, insight);
    this.#fireflies.draw(surface, camera, moment);
    if (haunt.wraps) hideBeyondEdges(surface, camera, moment.world);
    if (effects === 'full') camera.inTiles(context, () => drawMotes(surface, camera, haunt));
    camera.inTiles(context, () => this.#sparks.draw(surface));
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
