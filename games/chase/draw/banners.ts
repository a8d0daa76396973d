import type { Surface } from 'ghostloop/client';
import { disc, ring, stroke, write } from './brush.ts';
import { COUNT_FRAMES, COUNT_FROM, countOf, type Cue } from './cues.ts';
import { PALETTE } from './palette.ts';
import type { ChaseMoment } from './positions.ts';

/** Banners stand this far down the screen, above where a runner starts. */
const HEIGHT_SHARE = 0.27;

const RIBBON_REACH = 220;

const GO_MS = 550;
const NEWS_MS = 1400;
const HURT_MS = 600;
const SHAKE_MS = 320;

interface Notice {
  readonly text: string;
  readonly color: string;
  readonly untilMs: number;
  /** Only while the player has no need to see the maze behind it. */
  readonly hasRibbon?: boolean;
}

/** What is laid over the whole screen: the countdown, news, and a red rim for danger. */
export class Banners {
  #notice: Notice | undefined;
  #hurtAtMs = -Infinity;

  take(cue: Cue, timeMs: number): void {
    const color = PALETTE.pellet;
    if (cue.kind === 'go') this.#notice = { text: 'Go!', color, untilMs: timeMs + GO_MS };
    if (cue.kind === 'cleared')
      this.#notice = { text: 'Maze cleared!', color, untilMs: timeMs + NEWS_MS, hasRibbon: true };
    if (cue.kind !== 'caught' || !cue.isOwn) return;
    this.#hurtAtMs = timeMs;
    const text = cue.isOut ? 'Lights out' : cue.isLastLife ? 'Last life!' : 'Caught!';
    this.#notice = { text, color: PALETTE.danger, untilMs: timeMs + NEWS_MS, hasRibbon: true };
  }

  /** How far a catch throws the maze sideways, in tiles. */
  shake({ timeMs, isCalm }: Surface): number {
    const left = 1 - (timeMs - this.#hurtAtMs) / SHAKE_MS;
    return left > 0 && !isCalm ? 0.3 * left * Math.sin(timeMs / 14) : 0;
  }

  /** The context's units are CSS pixels. */
  draw(surface: Surface, moment: ChaseMoment): void {
    const { context, width, height, timeMs } = surface;
    const lives = moment.view.runners.get(moment.seat)?.lives;
    this.#drawDanger(surface, lives === 1);
    context.save();
    context.translate(width / 2, height * HEIGHT_SHARE);
    const scale = Math.max(0.85, Math.min(1.6, Math.min(width, height) / 400));
    context.scale(scale, scale);
    if (moment.view.readyFrames > 0) drawCountdown(surface, moment);
    else if (this.#notice && timeMs < this.#notice.untilMs) {
      const { text, color, untilMs, hasRibbon } = this.#notice;
      context.globalAlpha = Math.min(1, (untilMs - timeMs) / 250);
      if (hasRibbon) drawRibbon(surface, -2, 62);
      write(context, text, { x: 0, y: 0, size: 40, color });
    } else if (lives === 0 && [...moment.view.runners.values()].some((each) => each.lives > 0)) {
      write(context, 'Watching the others', { x: 0, y: 0, size: 18, color: PALETTE.white });
    }
    context.restore();
  }

  #drawDanger({ context, width, height, timeMs, isCalm }: Surface, isLastLife: boolean): void {
    const hurt = isCalm ? 0 : 0.7 * (1 - (timeMs - this.#hurtAtMs) / HURT_MS);
    const dread = isLastLife ? 0.2 + (isCalm ? 0 : 0.08 * Math.sin(timeMs / 260)) : 0;
    if (Math.max(hurt, dread) <= 0) return;
    const depth = 0.08 * Math.min(width, height);
    context.globalAlpha = Math.max(hurt, dread);
    const sides = [
      [0, 0, depth, 0],
      [width, 0, -depth, 0],
      [0, 0, 0, depth],
      [0, height, 0, -depth],
    ] as const;
    for (const [x, y, across, down] of sides) {
      const rim = context.createLinearGradient(x, y, x + across, y + down);
      rim.addColorStop(0, PALETTE.danger);
      rim.addColorStop(1, `${PALETTE.danger}00`);
      context.fillStyle = rim;
      context.fillRect(x, y, across || width, down || height);
    }
    context.globalAlpha = 1;
  }
}

/** A dark band behind a banner, which fades out to either side. */
function drawRibbon({ context }: Surface, y: number, height: number): void {
  const shade = context.createLinearGradient(-RIBBON_REACH, 0, RIBBON_REACH, 0);
  for (const [offset, opacity] of [
    [0, '00'],
    [0.25, 'e0'],
    [0.75, 'e0'],
    [1, '00'],
  ] as const) {
    shade.addColorStop(offset, `${PALETTE.shadow}${opacity}`);
  }
  context.fillStyle = shade;
  context.fillRect(-RIBBON_REACH, y - height / 2, 2 * RIBBON_REACH, height);
}

function drawCountdown(surface: Surface, { view, fraction }: ChaseMoment): void {
  const { context, isCalm } = surface;
  const count = countOf(view.readyFrames);
  const caption = { x: 0, y: -54, size: 20, color: PALETTE.white };
  if (count > COUNT_FROM) {
    drawRibbon(surface, 16, 92);
    write(context, `Level ${view.level}`, { x: 0, y: 0, size: 38, color: PALETTE.pellet });
    return write(context, 'Get ready', { ...caption, y: 38 });
  }
  const left = (view.readyFrames - fraction) / COUNT_FRAMES - (count - 1);
  disc(context, `${PALETTE.night}e8`, 0, 0, 40);
  stroke(context, ring(36, isCalm ? 1 : left), PALETTE.pellet, 4);
  const size = 44 * (isCalm ? 1 : 1 + 0.5 * left ** 6);
  write(context, `${count}`, { x: 0, y: 3, size, color: PALETTE.pellet });
  write(context, `Level ${view.level}`, caption);
}
