import type { Surface } from '../drawing.ts';
import { Paint } from './paint.ts';

/** Banners stand this far down the screen, clear of a player in its middle. */
const HEIGHT_SHARE = 0.27;

const RIBBON_REACH = 220;
const RIBBON_COLOR = '#03050f';

const FADE_MS = 250;

/** What a {@link Banner} says. */
export interface Announcement {
  /** A few words. */
  readonly text: string;
  /** A smaller line under them. */
  readonly detail?: string;
  /** A CSS colour. */
  readonly color: string;
  /** It has faded by this time, on the clock of `surface.timeMs`. */
  readonly untilMs: number;
  /** A dark band behind it, for when the player has no need to see the game there. */
  readonly hasRibbon?: boolean;
}

/** Large words over the game, one announcement at a time. The context's units are CSS pixels. */
export class Banner {
  #announcement: Announcement | undefined;

  /** Lets `draw` paint about the banners' place, in units that grow with the screen. */
  static inPlace({ context, width, height }: Surface, draw: () => void): void {
    context.save();
    context.translate(width / 2, height * HEIGHT_SHARE);
    const scale = Math.max(0.85, Math.min(1.6, Math.min(width, height) / 400));
    context.scale(scale, scale);
    draw();
    context.restore();
  }

  /** A dark band about `y`, which fades out to either side. For use within `inPlace`. */
  static drawRibbon({ context }: Surface, y: number, height: number): void {
    const shade = context.createLinearGradient(-RIBBON_REACH, 0, RIBBON_REACH, 0);
    for (const [offset, opacity] of [
      [0, '00'],
      [0.25, 'e0'],
      [0.75, 'e0'],
      [1, '00'],
    ] as const) {
      shade.addColorStop(offset, `${RIBBON_COLOR}${opacity}`);
    }
    context.fillStyle = shade;
    context.fillRect(-RIBBON_REACH, y - height / 2, 2 * RIBBON_REACH, height);
  }

  /** Takes the place of the last one. */
  announce(announcement: Announcement): void {
    this.#announcement = announcement;
  }

  /** Returns false if there is nothing to say. */
  draw(surface: Surface): boolean {
    const { context, timeMs } = surface;
    if (this.#announcement === undefined || timeMs >= this.#announcement.untilMs) return false;
    const { text, detail, color, untilMs, hasRibbon } = this.#announcement;
    Banner.inPlace(surface, () => {
      context.globalAlpha = Math.min(1, (untilMs - timeMs) / FADE_MS);
      if (hasRibbon) Banner.drawRibbon(surface, detail ? 12 : -2, detail ? 90 : 62);
      const line = { x: 0, color, maxWidth: 1.6 * RIBBON_REACH };
      Paint.write(context, text, { ...line, y: 0, size: 40 });
      if (detail) Paint.write(context, detail, { ...line, y: 36, size: 18, color: '#f6f8ff' });
    });
    return true;
  }
}
