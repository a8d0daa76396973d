import type { Surface } from '../drawing.ts';

const FLASH_MS = 600;
const SHAKE_MS = 320;

/** Tells a player that they were hurt, by a shake and a coloured rim. A calm surface gets neither. */
export class Hurt {
  readonly #color: string;
  #struckAtMs = -Infinity;
  #strength = 0;

  /** `color` is `#rrggbb`. */
  constructor(color: string) {
    this.#color = color;
  }

  /** `timeMs` is on the clock of `surface.timeMs`, and `strength` runs from 0 to 1. */
  strike(timeMs: number, strength = 1): void {
    this.#struckAtMs = timeMs;
    this.#strength = strength;
  }

  /** How far the picture is thrown sideways now, in tiles: for `camera.shifted`. */
  shake({ timeMs, isCalm }: Surface): number {
    const left = 1 - (timeMs - this.#struckAtMs) / SHAKE_MS;
    return left > 0 && !isCalm ? 0.3 * this.#strength * left * Math.sin(timeMs / 14) : 0;
  }

  /** While `isInDanger`, a faint rim stays, calm or not. The context's units are CSS pixels. */
  draw({ context, width, height, timeMs, isCalm }: Surface, isInDanger = false): void {
    const left = Math.max(0, 1 - (timeMs - this.#struckAtMs) / FLASH_MS);
    const flash = isCalm ? 0 : 0.7 * this.#strength * left;
    const dread = isInDanger ? 0.2 + (isCalm ? 0 : 0.08 * Math.sin(timeMs / 260)) : 0;
    if (Math.max(flash, dread) <= 0) return;
    const depth = 0.08 * Math.min(width, height);
    context.globalAlpha = Math.max(flash, dread);
    const sides = [
      [0, 0, depth, 0],
      [width, 0, -depth, 0],
      [0, 0, 0, depth],
      [0, height, 0, -depth],
    ] as const;
    for (const [x, y, across, down] of sides) {
      const rim = context.createLinearGradient(x, y, x + across, y + down);
      rim.addColorStop(0, this.#color);
      rim.addColorStop(1, `${this.#color}00`);
      context.fillStyle = rim;
      context.fillRect(x, y, across || width, down || height);
    }
    context.globalAlpha = 1;
  }
}
