import { t } from 'ghostloop';
import { chore } from './chore.ts';
import { NO_SUCH_PIPLING, piplingOf } from './farm.ts';
import { gameteOf, nameOf, SKILLS } from './genes.ts';
import { conditionOf, isSeed, newSeed, nourish, unfitness, type Condition } from './life.ts';
import {
  CROPS,
  FULL,
  HARVEST,
  HERD_SIZE,
  MOST_PRODUCE,
  MOST_TRAINING,
  PLOTS,
  REST_MS,
} from './measures.ts';
import { cropSchema, type Farm, type Pipling } from './save.ts';
import { count } from './state.ts';

const plot = t.int({ max: PLOTS - 1 });

const STROKE = { mood: 15 };
const MEDICINE = { health: 60 };
const DRILL = { belly: -10, mood: -10 };
const BREEDING = { belly: -20 };

/** Refuses a seed, and a pipling that already has all it can of `need`. */
function carelessness(
  pipling: Pipling | undefined,
  nowMs: number,
  need: keyof Condition,
  sated: string,
): string | undefined {
  if (pipling === undefined) return NO_SUCH_PIPLING;
  if (isSeed(pipling)) return `${nameOf(pipling)} is still a seed.`;
  return conditionOf(pipling, nowMs)[need] === FULL ? `${nameOf(pipling)} is ${sated}.` : undefined;
}

function treat(
  farm: Farm,
  nowMs: number,
  id: number,
  change: Partial<Condition>,
): Pipling | undefined {
  const pipling = piplingOf(farm, id);
  if (pipling) nourish(pipling, nowMs, change);
  return pipling;
}

export const plant = chore({
  args: t.struct({ plot, crop: cropSchema }),
  needsFarm: true,
  refusal: ({ plots }, _nowMs, args) => plots[args.plot] && 'Something grows there already.',
  act({ plots }, nowMs, { plot, crop }) {
    plots[plot] = { crop, ripeAtMs: nowMs + CROPS[crop].ripeningMs };
  },
});

export const harvest = chore({
  args: t.struct({ plot }),
  needsFarm: true,
  refusal({ plots, pantry }, nowMs, args) {
    const bed = plots[args.plot];
    if (bed === undefined || bed.ripeAtMs > nowMs) return 'Nothing is ripe there.';
    return pantry[bed.crop] + HARVEST > MOST_PRODUCE ? 'Your pantry is full of those.' : undefined;
  },
  act({ plots, pantry }, _nowMs, args) {
    const bed = plots[args.plot];
    if (bed) pantry[bed.crop] += HARVEST;
    plots[args.plot] = undefined;
  },
});

export const feed = chore({
  args: t.struct({ pipling: count, crop: t.enum(['radish', 'sweetpea', 'pumpkin']) }),
  refusal: (farm, nowMs, { pipling, crop }) =>
    carelessness(piplingOf(farm, pipling), nowMs, 'belly', 'full') ??
    (farm.pantry[crop] === 0 ? `You have no ${crop}. Grow some.` : undefined),
  act(farm, nowMs, { pipling, crop }) {
    farm.pantry[crop]--;
    treat(farm, nowMs, pipling, CROPS[crop]);
  },
});

export const heal = chore({
  args: t.struct({ pipling: count }),
  refusal(farm, nowMs, args) {
    const pipling = piplingOf(farm, args.pipling);
    const refusal = carelessness(pipling, nowMs, 'health', 'well');
    if (refusal !== undefined || pipling === undefined) return refusal;
    if (pipling.healedAtMs <= nowMs) return `${nameOf(pipling)} needs food, not medicine.`;
    return farm.pantry.mint === 0 ? 'You have no mint. Grow some.' : undefined;
  },
  act(farm, nowMs, { pipling }) {
    farm.pantry.mint--;
    treat(farm, nowMs, pipling, MEDICINE);
  },
});

export const stroke = chore({
  args: t.struct({ pipling: count }),
  refusal: (farm, nowMs, { pipling }) =>
    carelessness(piplingOf(farm, pipling), nowMs, 'mood', 'as happy as can be'),
  act: (farm, nowMs, { pipling }) => void treat(farm, nowMs, pipling, STROKE),
});

export const train = chore({
  args: t.struct({ pipling: count, skill: t.enum(SKILLS) }),
  needsFarm: true,
  refusal(farm, nowMs, args) {
    const pipling = piplingOf(farm, args.pipling);
    if (pipling === undefined) return NO_SUCH_PIPLING;
    if (pipling.training[args.skill] < MOST_TRAINING) return unfitness(pipling, nowMs);
    return `${nameOf(pipling)} can learn no more ${args.skill}.`;
  },
  act(farm, nowMs, args) {
    const pipling = treat(farm, nowMs, args.pipling, DRILL);
    if (pipling === undefined) return;
    pipling.training[args.skill]++;
    pipling.restedAtMs = nowMs + REST_MS.training;
  },
});

export const breed = chore({
  args: t.struct({ mother: count, father: count }),
  needsFarm: true,
  refusal(farm, nowMs, args) {
    const [mother, father] = [piplingOf(farm, args.mother), piplingOf(farm, args.father)];
    if (!mother || !father || mother === father) return 'It takes two of your piplings.';
    if (farm.herd.length >= HERD_SIZE) return 'Your paddock is full. Sell a pipling at the market.';
    return unfitness(mother, nowMs) ?? unfitness(father, nowMs);
  },
  act(farm, nowMs, { mother, father }) {
    for (const id of [mother, father]) {
      const parent = treat(farm, nowMs, id, BREEDING);
      if (parent) parent.restedAtMs = nowMs + REST_MS.breeding;
    }
  },
  draw(farm, nowMs, args, random) {
    const [mother, father] = [piplingOf(farm, args.mother), piplingOf(farm, args.father)];
    if (!mother || !father) return;
    const lineage = {
      mother: gameteOf(mother, random),
      father: gameteOf(father, random),
      generation: Math.max(mother.generation, father.generation) + 1,
    };
    farm.herd.push(newSeed(lineage, nowMs, random));
  },
});
