import type { Point } from 'ghostloop/client';
import { FRAME_MS, STRIDE } from '../../rules/measures.ts';
import type { RanchScene } from '../../rules/state.ts';
import { placeOn } from '../../rules/walking.ts';

/** How much faster than a walk a farmer may move, to make up for news that came late. */
export const HURRY = 1.6;

/** After a longer gap between drawn frames, as in a hidden tab, everyone is simply there. */
const LONGEST_GAP_MS = 2000;

export interface Stroller extends Point {
  /** -1 or 1. */
  readonly facing: number;
  readonly isWalking: boolean;
}

/**
 * Where to draw each farmer. A walk says where its farmer is on any frame, but another player's is heard
 * of a round trip late. So the figure follows that place at a jog, and never leaps to it.
 */
export class Strollers {
  #bySeat = new Map<number, Stroller>();
  #timeMs = -Infinity;

  /** Call once for each drawn frame. Places are in the square's units. */
  advance(
    moment: RanchScene & { fraction: number },
    timeMs: number,
  ): ReadonlyMap<number, Stroller> {
    const gapMs = timeMs - this.#timeMs;
    const reach = gapMs > LONGEST_GAP_MS ? Infinity : (HURRY * STRIDE * gapMs) / FRAME_MS;
    const moved = [...moment.view.farmers].map(([seat, { walk }]): [number, Stroller] => {
      const goal = placeOn(walk, moment.frame + moment.fraction);
      return [seat, towards(this.#bySeat.get(seat), goal, reach)];
    });
    this.#timeMs = timeMs;
    this.#bySeat = new Map(moved);
    return this.#bySeat;
  }
}

function towards(from: Stroller | undefined, goal: Point, reach: number): Stroller {
  if (from === undefined) return { ...goal, facing: 1, isWalking: false };
  const [across, down] = [goal.x - from.x, goal.y - from.y];
  const distance = Math.hypot(across, down);
  const share = distance <= reach ? 1 : reach / distance;
  return {
    x: from.x + across * share,
    y: from.y + down * share,
    facing: Math.sign(across) || from.facing,
    isWalking: distance > 0,
  };
}
