import type { Surface } from '../drawing.ts';
import type { Point } from '../glide.ts';
import { Paint } from './paint.ts';

const MAX_FLOURISHES = 96;

/** Steps of the golden angle scatter sparks evenly, with no pattern to see. */
const GOLDEN_ANGLE = 2.39996;

/** `age` runs from 0 to 1. */
type Draw = (surface: Surface, age: number) => void;

interface Flourish {
  readonly bornMs: number;
  readonly lifeMs: number;
  readonly draw: Draw;
}

const easeOut = (age: number): number => 1 - (1 - age) ** 3;

/**
 * Short-lived things on a map: sparks, ripples and scores. All lengths are in tiles. A slow device,
 * and a player who wants calm, are shown only the scores.
 */
export class Sparks {
  #flourishes: Flourish[] = [];
  #timeMs = 0;
  #isLively = false;
  #sparkCount = 0;

  /** Throws so many sparks, up to `reach` away. */
  burst({ x, y }: Point, color: string, count: number, reach: number): void {
    if (!this.#isLively) return;
    const first = this.#sparkCount;
    this.#sparkCount += count;
    this.#add(450 + 120 * reach, ({ context }, age) => {
      for (let spark = first; spark < first + count; spark++) {
        const distance = reach * easeOut(age) * (0.25 + 0.75 * Math.sqrt(Paint.scatter(spark).x));
        const angle = (spark * GOLDEN_ANGLE) % Paint.TURN;
        const [across, down] = [distance * Math.cos(angle), distance * Math.sin(angle)];
        Paint.disc(context, color, x + across, y + down, (0.08 + 0.03 * reach) * (1 - age));
      }
    });
  }

  /** A ring that spreads to `reach`. */
  ripple({ x, y }: Point, color: string, reach: number): void {
    if (!this.#isLively) return;
    this.#add(300 + 50 * reach, ({ context }, age) => {
      context.translate(x, y);
      context.globalAlpha = 1 - age;
      Paint.stroke(context, Paint.ring(reach * easeOut(age)), color, 0.05 + 0.25 * (1 - age));
    });
  }

  /** A text that rises and fades. */
  score({ x, y }: Point, text: string, color: string, size: number): void {
    this.#add(1000, ({ context, isCalm }, age) => {
      const swell = isCalm ? 1 : Math.min(1, 0.4 + 6 * age);
      const rise = isCalm ? 0.8 : 0.4 + easeOut(age);
      context.globalAlpha = Math.min(1, 4 * (1 - age));
      Paint.write(context, text, { x, y: Math.max(0, y - rise), size: size * swell, color });
    });
  }

  /** The context's units are tiles. */
  draw(surface: Surface): void {
    const { context, timeMs, effects, isCalm } = surface;
    this.#timeMs = timeMs;
    this.#isLively = effects === 'full' && !isCalm;
    this.#flourishes = this.#flourishes.filter(({ bornMs, lifeMs }) => timeMs - bornMs < lifeMs);
    for (const { bornMs, lifeMs, draw } of this.#flourishes) {
      context.save();
      draw(surface, (timeMs - bornMs) / lifeMs);
      context.restore();
    }
  }

  #add(lifeMs: number, draw: Draw): void {
    if (this.#flourishes.length >= MAX_FLOURISHES) this.#flourishes.shift();
    this.#flourishes.push({ bornMs: this.#timeMs, lifeMs, draw });
  }
}
