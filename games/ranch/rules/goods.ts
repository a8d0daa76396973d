import { NO_SUCH_PIPLING, piplingOf } from './farm.ts';
import { nameOf } from './genes.ts';
import { HERD_SIZE } from './measures.ts';
import type { Farm } from './save.ts';
import type { Corner, Fight, Lot } from './state.ts';

/** A farmer's goods, with what the ring has a claim on. A stake never leaves its owner's save. */
export interface Holdings {
  readonly farm: Farm;
  readonly seat: number;
  readonly fight: Fight | undefined;
}

export const NOTHING: Readonly<Lot> = { coins: 0, pipling: undefined };

export function cornerOf(fight: Fight | undefined, seat: number): Corner | undefined {
  return fight && [fight.challenger, fight.rival].find((corner) => corner.seat === seat);
}

function pledgeOf({ fight, seat }: Holdings): Lot {
  const pipling = cornerOf(fight, seat)?.pipling?.id;
  return fight && fight.stage !== 'shown' && pipling !== undefined
    ? { coins: fight.stake, pipling }
    : NOTHING;
}

function spareCoinsOf(holdings: Holdings): number {
  return holdings.farm.coins - pledgeOf(holdings).coins;
}

/** Why a farmer cannot give one lot and get the other, if they cannot. */
export function exchangeRefusal(holdings: Holdings, given: Lot, gotten: Lot): string | undefined {
  const { farm } = holdings;
  if (given.coins > spareCoinsOf(holdings)) return 'You have too few coins.';
  const growth = Number(gotten.pipling !== undefined) - Number(given.pipling !== undefined);
  if (farm.herd.length + growth > HERD_SIZE) return 'Your paddock is full.';
  if (given.pipling === undefined) return undefined;
  const pipling = piplingOf(farm, given.pipling);
  if (pipling === undefined) return NO_SUCH_PIPLING;
  if (pledgeOf(holdings).pipling === pipling.id) return `${nameOf(pipling)} is in the ring.`;
  return farm.herd.length + growth < 1 ? 'Keep your last pipling.' : undefined;
}

/** The only way in which coins and piplings change hands, so none is made or lost. */
export function handOver(from: Farm, to: Farm, { coins, pipling }: Lot): void {
  from.coins -= coins;
  to.coins += coins;
  to.herd.push(...from.herd.filter(({ id }) => id === pipling));
  from.herd = from.herd.filter(({ id }) => id !== pipling);
}
