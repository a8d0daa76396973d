import { Direction, stepX, stepY } from '../../../engine/pathfinding/grid.ts';

/** A held direction gives way only to one that is this much stronger. */
const STICKINESS = 1.25;

export type DirectionListener = (direction: number) => void;

/** The way that a movement mostly goes, if it goes at least `least` that way. */
export function directionOf(across: number, down: number, least: number): number | undefined {
  if (Math.max(Math.abs(across), Math.abs(down)) < least) return undefined;
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? Direction.right : Direction.left;
  return down > 0 ? Direction.down : Direction.up;
}

/** Turns a lean into presses. A hand that trembles on a threshold or a diagonal presses once. */
export class Stick {
  readonly #pressAt: number;
  readonly #listener: DirectionListener;
  #held: number | undefined;

  /** A direction is pressed at a lean of `pressAt`, and let go at half of that. */
  constructor(pressAt: number, listener: DirectionListener) {
    this.#pressAt = pressAt;
    this.#listener = listener;
  }

  get held(): number | undefined {
    return this.#held;
  }

  lean(across: number, down: number): void {
    const held = this.#held;
    const along = held === undefined ? 0 : across * stepX(held) + down * stepY(held);
    const rival = directionOf(across, down, Math.max(this.#pressAt, along * STICKINESS));
    if (rival === undefined && along >= this.#pressAt / 2) return;
    this.#held = rival;
    if (rival !== undefined) this.#listener(rival);
  }
}
