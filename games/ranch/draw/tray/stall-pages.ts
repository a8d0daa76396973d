import { piplingOf } from '../../rules/farm.ts';
import { nameOf } from '../../rules/genes.ts';
import { CROP_NAMES, CROPS, SEED_PRICE } from '../../rules/measures.ts';
import { askingPriceOf, worthOf } from '../../rules/stall.ts';
import { counted, skillsOf, titled } from '../wording.ts';
import { closing, piplingChoice } from './choices.ts';
import type { Page } from './panel.ts';

export const stallPage: Page = (desk) => {
  const { coins, pantry } = desk.own;
  const priced = (price: number): { note: string; refusal: string | undefined } => ({
    note: counted(price, 'coin'),
    refusal: price > coins ? 'You have too few coins.' : undefined,
  });
  const buying = CROP_NAMES.map((crop) => ({
    label: titled(crop),
    ...priced(askingPriceOf(crop)),
    ...desk.order('buyCrop', { crop }),
  }));
  const selling = CROP_NAMES.map((crop) => ({
    label: titled(crop),
    note: `${pantry[crop]} at ${CROPS[crop].price}`,
    refusal: pantry[crop] === 0 ? `You have no ${crop}.` : undefined,
    ...desk.order('sellCrop', { crop }),
  }));
  const piplings = [
    { label: 'Buy a wild seed', ...priced(SEED_PRICE), ...desk.order('buySeed', {}) },
    { label: 'Sell a pipling', press: () => desk.open(sellingPage()) },
  ];
  return {
    title: 'The stall',
    rows: [
      { label: 'Buy', choices: buying },
      { label: 'Sell', choices: selling },
      { choices: piplings },
    ],
  };
};

function sellingPage(): Page {
  let picked: number | undefined;
  return (desk) => {
    const herd = desk.own.herd.map((pipling) =>
      piplingChoice(desk, pipling, {
        isPicked: pipling.id === picked,
        press: () => (picked = pipling.id),
      }),
    );
    const sold = piplingOf(desk.own, picked);
    const confirm = sold && {
      label: `Sell ${nameOf(sold)} for ${counted(worthOf(sold), 'coin')}`,
      isPrimary: true,
      ...closing(desk, desk.order('sellPipling', { pipling: sold.id })),
    };
    return {
      title: 'Sell a pipling',
      detail: sold ? `It has ${skillsOf(sold)}. A sale is for good.` : 'The stall pays for skills.',
      rows: [{ choices: herd }, { choices: confirm ? [confirm] : [] }],
    };
  };
}
