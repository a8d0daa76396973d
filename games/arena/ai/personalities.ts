import { Angle } from 'ghostloop';
import { SIGHT, TILE } from '../rules/measures.ts';
import type { Personality } from '../rules/state.ts';

/** It backs away from a target that is nearer than `nearest`, and closes on one beyond `farthest`. */
export interface Stance {
  readonly nearest: number;
  readonly farthest: number;
}

/** How a personality fights. Its speed and its rate of fire are the rules' to set. */
export interface Temper {
  /** Without one it never gives chase: it goes from pad to pad, and fires in passing. */
  readonly stance?: Stance;
  /** It turns aside for a pick-up that is this near. */
  readonly greed: number;
  readonly firingRange: number;
  /** For how many thoughts it watches a new target before it fires. */
  readonly patience: number;
  /** The most that its aim is off, as an `Angle`. */
  readonly sway: number;
  /** Aims at where its target will be, not where it is. */
  readonly leads: boolean;
  /** Between its two distances it circles its target, and it steps out of a shot's way. */
  readonly dances: boolean;
}

const PLAIN = { leads: false, dances: false, greed: 2 * TILE };

export const TEMPERS: Readonly<Record<Personality, Temper>> = {
  brawler: {
    ...PLAIN,
    stance: { nearest: TILE, farthest: 2 * TILE },
    firingRange: 4 * TILE,
    patience: 4,
    sway: Angle.fromDegrees(16),
  },
  sniper: {
    ...PLAIN,
    stance: { nearest: 4.5 * TILE, farthest: 7 * TILE },
    firingRange: 7.5 * TILE,
    patience: 8,
    sway: Angle.fromDegrees(3),
    leads: true,
  },
  dancer: {
    ...PLAIN,
    stance: { nearest: 3 * TILE, farthest: 5 * TILE },
    firingRange: 6 * TILE,
    patience: 5,
    sway: Angle.fromDegrees(10),
    dances: true,
  },
  scavenger: {
    ...PLAIN,
    firingRange: 5 * TILE,
    patience: 5,
    sway: Angle.fromDegrees(12),
    greed: SIGHT,
  },
};
