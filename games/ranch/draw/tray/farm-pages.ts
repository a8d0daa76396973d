import { refusalIn } from '../../rules/chore.ts';
import { harvest } from '../../rules/chores.ts';
import { CROP_NAMES, CROPS, PLOTS, type Crop } from '../../rules/measures.ts';
import { timeLeft, titled } from '../wording.ts';
import { closing, travelChoices } from './choices.ts';
import type { Choice, Desk, Page } from './panel.ts';
import { herdChoices } from './pipling-pages.ts';

const USES: Readonly<Record<Crop, string>> = {
  radish: 'Snack',
  sweetpea: 'Treat',
  pumpkin: 'Meal',
  mint: 'Cure',
};

export const farmPage: Page = (desk) => ({
  title: 'Your farm',
  detail: CROP_NAMES.map((crop) => `${titled(crop)} ${desk.own.pantry[crop]}`).join(' · '),
  rows: [
    { choices: herdChoices(desk) },
    { choices: Array.from({ length: PLOTS }, (_, plot) => plotChoice(desk, plot)) },
    { choices: travelChoices(desk) },
  ],
});

export function plotChoice(desk: Desk, plot: number): Choice {
  const bed = desk.own.plots[plot];
  if (bed === undefined)
    return { label: 'Plant', note: `Plot ${plot + 1}`, press: () => desk.open(plantingPage(plot)) };
  const isRipe = bed.ripeAtMs <= desk.nowMs;
  const left = timeLeft(bed.ripeAtMs, desk.nowMs);
  return {
    label: isRipe ? 'Pick' : left,
    note: titled(bed.crop),
    isPrimary: isRipe,
    refusal: isRipe ? refusalIn(desk.scene, harvest, { plot }) : `It is ripe in ${left}.`,
    ...desk.order('harvest', { plot }),
  };
}

function plantingPage(plot: number): Page {
  return (desk) => {
    const choices = CROP_NAMES.map((crop) => ({
      label: titled(crop),
      note: `${USES[crop]} · ${timeLeft(CROPS[crop].ripeningMs, 0)}`,
      picture: crop,
      ...closing(desk, desk.order('plant', { plot, crop })),
    }));
    return {
      title: 'What will you plant?',
      detail: 'It grows while you are away.',
      rows: [{ choices }],
    };
  };
}
