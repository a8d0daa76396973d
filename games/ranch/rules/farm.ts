import type { Random } from 'ghostloop';
import { wildStrand } from './genes.ts';
import { newSeed, sprout } from './life.ts';
import { CROPS, FIRST_COINS, WEEK_MS } from './measures.ts';
import type { Farm, Pipling } from './save.ts';

/** 1 January 1970 was a Thursday, and the leaderboards' weeks start on Monday. */
const MONDAY_OFFSET_MS = (3 * WEEK_MS) / 7;

export const NO_SUCH_PIPLING = 'You have no such pipling.';

/** Two grown piplings and something to pick, so that the first minute has all of the farm in it. */
export function newFarm(nowMs: number, random: Random): Farm {
  const grown = (): Pipling => {
    const pipling = wildSeed(nowMs, random);
    sprout(pipling, nowMs);
    return { ...pipling, grownAtMs: nowMs };
  };
  return {
    coins: FIRST_COINS,
    pantry: { radish: 3, sweetpea: 1, pumpkin: 0, mint: 1 },
    plots: [
      { crop: 'pumpkin', ripeAtMs: nowMs },
      { crop: 'radish', ripeAtMs: nowMs + CROPS.radish.ripeningMs },
      undefined,
      undefined,
    ],
    herd: [grown(), grown()],
    season: { week: 0, wins: 0 },
  };
}

export function wildSeed(nowMs: number, random: Random): Pipling {
  const lineage = { mother: wildStrand(random), father: wildStrand(random), generation: 1 };
  return newSeed(lineage, nowMs, random);
}

export function piplingOf(
  farm: Pick<Farm, 'herd'> | undefined,
  id: number | undefined,
): Pipling | undefined {
  return farm?.herd.find((pipling) => pipling.id === id);
}

export function winsThisWeek({ season }: Farm, nowMs: number): number {
  return season.week === weekAt(nowMs) ? season.wins : 0;
}

export function countWin(farm: Farm, nowMs: number): void {
  farm.season = { week: weekAt(nowMs), wins: winsThisWeek(farm, nowMs) + 1 };
}

function weekAt(nowMs: number): number {
  return Math.floor((nowMs + MONDAY_OFFSET_MS) / WEEK_MS);
}
