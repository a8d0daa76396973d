import { cornerOf } from '../../rules/goods.ts';
import { portraitOf } from '../art/pipling.ts';
import { counted, farmerNameOf, timeLeft } from '../wording.ts';
import { travelChoices } from './choices.ts';
import type { Choice, Desk, Page, Row } from './panel.ts';
import { herdChoices } from './pipling-pages.ts';
import { challengePage } from './ring-pages.ts';
import { stallPage } from './stall-pages.ts';
import { tradePage } from './trade-pages.ts';

export const marketPage: Page = (desk) => {
  const { view, seat: ownSeat } = desk.scene;
  const farmers = [...view.farmers.keys()]
    .filter((seat) => seat !== ownSeat)
    .map((seat) => ({
      label: farmerNameOf(desk.scene, seat),
      press: () => desk.open(farmerPage(seat)),
    }));
  const places = [
    { label: 'Stall', press: () => desk.open(stallPage) },
    { label: 'Piplings', press: () => desk.open(herdPage) },
    ...travelChoices(desk),
  ];
  return { title: 'The market', rows: [waiting(desk), { choices: farmers }, { choices: places }] };
};

/** The player's own offer and challenge, while they stand. */
function waiting(desk: Desk): Row {
  const { scene, nowMs } = desk;
  const { farmers, fight } = scene.view;
  const offer = farmers.get(scene.seat)?.offer;
  const choices: Choice[] = [];
  if (offer) {
    const note = `${farmerNameOf(scene, offer.to)} has ${timeLeft(offer.untilMs, nowMs)}`;
    choices.push({
      label: 'Withdraw offer',
      note,
      ...desk.order('decline', { number: offer.number }),
    });
  }
  if (fight?.stage === 'asked' && cornerOf(fight, scene.seat)) {
    const note = `${farmerNameOf(scene, fight.rival.seat)} has ${timeLeft(fight.untilMs, nowMs)}`;
    choices.push({
      label: 'Call it off',
      note,
      ...desk.order('backOut', { number: fight.number }),
    });
  }
  return { choices };
}

const herdPage: Page = (desk) => ({
  title: 'Your piplings',
  detail: 'A fed and happy pipling strikes harder.',
  rows: [{ choices: herdChoices(desk) }],
});

export function farmerPage(seat: number): Page {
  return (desk) => {
    const farmer = desk.scene.view.farmers.get(seat);
    if (farmer === undefined) return undefined;
    const { isBot, herd } = farmer;
    const [first] = herd;
    const choices = [
      {
        label: 'Trade',
        picture: 'pumpkin' as const,
        refusal: isBot ? 'Only players trade. Invite a friend.' : undefined,
        press: () => desk.open(tradePage(seat)),
      },
      {
        label: 'Challenge',
        picture: first && portraitOf(first, desk.nowMs),
        press: () => desk.open(challengePage(seat)),
      },
    ];
    return {
      title: farmerNameOf(desk.scene, seat),
      detail: isBot ? 'A bot that spars for practice.' : `Has ${counted(herd.length, 'pipling')}.`,
      rows: [{ choices }],
    };
  };
}
