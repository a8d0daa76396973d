import { Sparks, type Stage, type Surface } from 'ghostloop/client';
import type { RanchScene } from '../rules/state.ts';
import { GOLD, GRASS } from './art/palette.ts';
import { paintMeadow } from './art/scenery.ts';
import { at, line, oval } from './art/strokes.ts';
import { Controls } from './controls.ts';
import { farmyard } from './places/farmyard.ts';
import { Lens } from './places/lens.ts';
import { propAt, type Place, type Prop, type Shown, type Target } from './places/place.ts';
import { Square } from './places/square.ts';
import type { RanchMatch } from './tray/panel.ts';

const REFRESH_MS = 100;

export class Painter {
  readonly #place: Place;
  readonly #controls: Controls | undefined;
  readonly #lens = new Lens();
  readonly #sparks = new Sparks();
  /** As last drawn, far ones first. */
  #props: Prop[] = [];
  #refreshedAtMs = -Infinity;

  constructor(match: RanchMatch, stage: Stage) {
    this.#place = match.options.place === 'farm' ? farmyard : new Square();
    if (match.isSpectator) return;
    this.#controls = new Controls(match, stage, (target, { text, color }) => {
      const prop = this.#propOf(target);
      if (prop === undefined) return;
      this.#sparks.burst({ x: prop.x, y: prop.y - 0.6 }, color, 10, 1.1);
      this.#sparks.score({ x: prop.x, y: prop.y - 0.9 }, text, color, 0.5);
    });
    const tap = ({ offsetX: x, offsetY: y }: PointerEvent): void => {
      const place = this.#lens.placeOf({ x, y });
      this.#controls?.tap(place, propAt(this.#props, place)?.target);
    };
    stage.element.addEventListener('pointerdown', tap, { signal: stage.signal });
  }

  draw(surface: Surface, scene: Shown): void {
    const { context, width, height, timeMs } = surface;
    if (timeMs - this.#refreshedAtMs >= REFRESH_MS) {
      this.#refreshedAtMs = timeMs;
      this.#controls?.refresh();
    }
    context.fillStyle = GRASS;
    context.fillRect(0, 0, width, height);
    context.save();
    const screen = this.#controls?.tray.freeOf(surface) ?? { x: 0, y: 0, width, height };
    this.#lens.look(surface, this.#place.focus(scene), screen);
    paintMeadow(context);
    this.#place.paintGround(surface, scene);
    this.#props = this.#place.props(surface, scene).sort((far, near) => far.y - near.y);
    const subject = this.#propOf({ kind: 'pipling', id: this.#controls?.subject ?? -1 });
    if (subject) at(context, subject, 1, () => line(context, oval(0, 0, 0.8, 0.3), GOLD, 0.1));
    for (const prop of this.#props) at(context, prop, 1, () => prop.paint());
    this.#sparks.draw(surface);
    context.restore();
  }

  stepped(before: RanchScene, after: RanchScene): void {
    this.#controls?.stepped(before, after);
  }

  #propOf(wanted: Target): Prop | undefined {
    return this.#props.find(({ target }) => JSON.stringify(target) === JSON.stringify(wanted));
  }
}
