import { t } from 'ghostloop';
import { deal } from './deal.ts';
import { piplingOf, wildSeed } from './farm.ts';
import { skillOf, SKILLS } from './genes.ts';
import { exchangeRefusal, NOTHING } from './goods.ts';
import { CROPS, MOST_PRODUCE, SEED_PRICE, STALL_MARKUP, type Crop } from './measures.ts';
import { cropSchema, type Pipling } from './save.ts';
import { count } from './state.ts';

const BASE_WORTH = 10;

/** Stands for whichever pipling the stall will hand over. */
const A_SEED = { coins: 0, pipling: 0 };

export function askingPriceOf(crop: Crop): number {
  return CROPS[crop].price * STALL_MARKUP;
}

/** What the stall pays. No wild seed is worth its price, so only breeding and training gain. */
export function worthOf(pipling: Pipling): number {
  return SKILLS.reduce((sum, skill) => sum + 2 * skillOf(pipling, skill), BASE_WORTH);
}

export const buyCrop = deal({
  args: t.struct({ crop: cropSchema }),
  refusal: (_room, own, { crop }) =>
    own.farm.pantry[crop] === MOST_PRODUCE
      ? 'Your pantry is full of those.'
      : exchangeRefusal(own, { ...NOTHING, coins: askingPriceOf(crop) }, NOTHING),
  act(_room, { farm }, { crop }) {
    farm.coins -= askingPriceOf(crop);
    farm.pantry[crop]++;
  },
});

export const sellCrop = deal({
  args: t.struct({ crop: cropSchema }),
  refusal: (_room, { farm }, { crop }) =>
    farm.pantry[crop] === 0 ? `You have no ${crop}.` : undefined,
  act(_room, { farm }, { crop }) {
    farm.coins += CROPS[crop].price;
    farm.pantry[crop]--;
  },
});

export const buySeed = deal({
  args: t.struct({}),
  durable: true,
  refusal: (_room, own) => exchangeRefusal(own, { ...NOTHING, coins: SEED_PRICE }, A_SEED),
  act({ timeMs, random }, { farm }) {
    farm.coins -= SEED_PRICE;
    farm.herd.push(wildSeed(timeMs, random));
  },
});

export const sellPipling = deal({
  args: t.struct({ pipling: count }),
  durable: true,
  refusal: (_room, own, { pipling }) => exchangeRefusal(own, { coins: 0, pipling }, NOTHING),
  act(_room, { farm }, args) {
    const sold = piplingOf(farm, args.pipling);
    if (sold) farm.coins += worthOf(sold);
    farm.herd = farm.herd.filter((pipling) => pipling !== sold);
  },
});
