import { piplingOf } from '../../rules/farm.ts';
import { nameOf } from '../../rules/genes.ts';
import { MOST_COINS } from '../../rules/measures.ts';
import type { Farm } from '../../rules/save.ts';
import type { Lot, Offer } from '../../rules/state.ts';
import { counted, descriptionOf, farmerNameOf, skillsOf, timeLeft } from '../wording.ts';
import { closing, piplingChoice, stepper } from './choices.ts';
import type { Choice, Desk, Page } from './panel.ts';

type Herd = Pick<Farm, 'herd'>;

function lotText({ coins, pipling: id }: Lot, owner: Herd): string {
  const pipling = piplingOf(owner, id);
  const parts = [
    ...(pipling ? [`${nameOf(pipling)} (${skillsOf(pipling)})`] : []),
    ...(coins > 0 ? [counted(coins, 'coin')] : []),
  ];
  return parts.join(' and ') || 'nothing';
}

function termsText(given: Lot, own: Herd, gotten: Lot, other: Herd): string {
  return `You give ${lotText(given, own)}. You get ${lotText(gotten, other)}.`;
}

export function tradePage(to: number): Page {
  const picked: { given?: number | undefined; wanted?: number | undefined } = {};
  /** Below 0, the other farmer pays. */
  let paid = 0;
  return (desk) => {
    const other = desk.scene.view.farmers.get(to);
    if (other === undefined) return undefined;
    const picker = ({ herd }: Herd, side: keyof typeof picked): Choice[] =>
      herd.map((pipling) => {
        const isPicked = pipling.id === picked[side];
        const press = (): unknown => (picked[side] = isPicked ? undefined : pipling.id);
        return piplingChoice(desk, pipling, { isPicked, press });
      });
    const give = { coins: Math.max(0, paid), pipling: piplingOf(desk.own, picked.given)?.id };
    const want = { coins: Math.max(0, -paid), pipling: piplingOf(other, picked.wanted)?.id };
    const bounds = { value: paid, least: -MOST_COINS, most: desk.own.coins };
    const confirm = closing(desk, desk.order('offer', { to, give, want }));
    return {
      title: `Trade with ${farmerNameOf(desk.scene, to)}`,
      detail: termsText(give, desk.own, want, other),
      rows: [
        { label: 'Give', choices: picker(desk.own, 'given') },
        { label: 'Get', choices: picker(other, 'wanted') },
        stepper('Pay', bounds, (value) => (paid = value)),
        { choices: [{ label: 'Make the offer', isPrimary: true, ...confirm }] },
      ],
    };
  };
}

export function offerMadeTo({ view, seat }: Desk['scene']): (Offer & { from: number }) | undefined {
  for (const [from, { offer }] of view.farmers) if (offer?.to === seat) return { ...offer, from };
  return undefined;
}

export const offerPage: Page = (desk) => {
  const offer = offerMadeTo(desk.scene);
  const maker = offer && desk.scene.view.farmers.get(offer.from);
  if (offer === undefined || maker === undefined) return undefined;
  const { number, give, want, from, untilMs } = offer;
  const gotten = piplingOf(maker, give.pipling);
  const accept = { label: 'Accept', isPrimary: true, ...desk.order('accept', { number }) };
  const note = timeLeft(untilMs, desk.nowMs);
  const shown = gotten && piplingChoice(desk, gotten, { ...accept, note: descriptionOf(gotten) });
  return {
    title: `${farmerNameOf(desk.scene, from)} offers a trade`,
    detail: termsText(want, desk.own, give, maker),
    rows: [
      { choices: [{ ...shown, ...accept }] },
      { choices: [{ label: 'Decline', note, ...desk.order('decline', { number }) }] },
    ],
  };
};
