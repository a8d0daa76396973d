import type { Point, Surface } from 'ghostloop/client';
import { disc, ring, stroke, TURN, write } from './brush.ts';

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

/** Short-lived things in the maze: sparks, ripples and scores. All lengths are in tiles. */
export class Sparks {
  #flourishes: Flourish[] = [];
  #timeMs = 0;
  /** Only scores are shown on a slow device, or to a player who wants calm. */
  #isLively = false;
  #sparkCount = 0;

  burst({ x, y }: Point, color: string, count: number, reach: number): void {
    if (!this.#isLively) return;
    const first = this.#sparkCount;
    this.#sparkCount += count;
    this.#add(450 + 120 * reach, ({ context }, age) => {
      for (let spark = first; spark < first + count; spark++) {
        const distance = reach * easeOut(age) * (0.25 + 0.75 * Math.sqrt((spark * 0.7549) % 1));
        const angle = (spark * GOLDEN_ANGLE) % TURN;
        const [across, down] = [distance * Math.cos(angle), distance * Math.sin(angle)];
        disc(context, color, x + across, y + down, (0.08 + 0.03 * reach) * (1 - age));
      }
    });
  }

  ripple({ x, y }: Point, color: string, reach: number): void {
    if (!this.#isLively) return;
    this.#add(300 + 50 * reach, ({ context }, age) => {
      context.translate(x, y);
      context.globalAlpha = 1 - age;
      stroke(context, ring(reach * easeOut(age)), color, 0.05 + 0.25 * (1 - age));
    });
  }

  score({ x, y }: Point, text: string, color: string, size: number): void {
    this.#add(1000, ({ context, isCalm }, age) => {
      const swell = isCalm ? 1 : Math.min(1, 0.4 + 6 * age);
      const rise = isCalm ? 0.8 : 0.4 + easeOut(age);
      context.globalAlpha = Math.min(1, 4 * (1 - age));
      write(context, text, { x, y: Math.max(0, y - rise), size: size * swell, color });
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
