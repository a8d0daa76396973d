import { refusalIn } from '../../rules/chore.ts';
import { breed, feed, heal, stroke, train } from '../../rules/chores.ts';
import { piplingOf } from '../../rules/farm.ts';
import { nameOf, skillOf, SKILLS } from '../../rules/genes.ts';
import { conditionOf } from '../../rules/life.ts';
import type { Pipling } from '../../rules/save.ts';
import { descriptionOf, skillsOf, timeLeft, titled } from '../wording.ts';
import { closing, piplingChoice } from './choices.ts';
import type { Choice, Desk, Page, Row } from './panel.ts';

const FOODS = ['radish', 'sweetpea', 'pumpkin'] as const;

export function herdChoices(desk: Desk): Choice[] {
  return desk.own.herd.map((pipling) =>
    piplingChoice(desk, pipling, { press: () => desk.open(piplingPage(pipling.id)) }),
  );
}

export function piplingPage(id: number): Page {
  return (desk) => {
    const pipling = piplingOf(desk.own, id);
    if (pipling === undefined) return undefined;
    const about = { title: nameOf(pipling), subject: id };
    if (pipling.sproutsAtMs !== undefined) {
      const detail = `A seed. It sprouts in ${timeLeft(pipling.sproutsAtMs, desk.nowMs)}.`;
      return { ...about, detail, rows: [] };
    }
    const { belly, mood, health, growth } = conditionOf(pipling, desk.nowMs);
    return {
      ...about,
      detail: descriptionOf(pipling),
      meters: { Belly: belly, Mood: mood, Health: health, Growth: growth },
      rows: [feeding(desk, id), training(desk, pipling), caring(desk, id)],
    };
  };
}

function feeding(desk: Desk, pipling: number): Row {
  const choices = FOODS.map((crop) => ({
    label: titled(crop),
    note: `${desk.own.pantry[crop]} left`,
    refusal: refusalIn(desk.scene, feed, { pipling, crop }),
    ...desk.order('feed', { pipling, crop }),
  }));
  return { label: 'Feed', choices };
}

function training(desk: Desk, pipling: Pipling): Row {
  const isResting = pipling.restedAtMs > desk.nowMs;
  const choices = SKILLS.map((skill) => ({
    label: `${titled(skill)} ${skillOf(pipling, skill)}`,
    note: isResting
      ? timeLeft(pipling.restedAtMs, desk.nowMs)
      : `${pipling.training[skill]} trained`,
    refusal: refusalIn(desk.scene, train, { pipling: pipling.id, skill }),
    ...desk.order('train', { pipling: pipling.id, skill }),
  }));
  return { label: 'Train', choices };
}

function caring(desk: Desk, pipling: number): Row {
  const { scene, own } = desk;
  const choices = [
    {
      label: 'Stroke',
      refusal: refusalIn(scene, stroke, { pipling }),
      ...desk.order('stroke', { pipling }),
    },
    {
      label: 'Heal',
      note: `${own.pantry.mint} mint`,
      refusal: refusalIn(scene, heal, { pipling }),
      ...desk.order('heal', { pipling }),
    },
    {
      label: 'Breed',
      refusal: own.herd.length < 2 ? 'It takes two. The stall sells seeds.' : undefined,
      press: () => desk.open(breedingPage(pipling)),
    },
  ];
  return { label: 'Care', choices };
}

function breedingPage(mother: number): Page {
  let picked: number | undefined;
  return (desk) => {
    const first = piplingOf(desk.own, mother);
    const others = desk.own.herd.filter(({ id }) => id !== mother);
    const second = piplingOf({ herd: others }, picked) ?? others[0];
    if (first === undefined || second === undefined) return undefined;
    const mates = others.map((mate) =>
      piplingChoice(desk, mate, { isPicked: mate === second, press: () => (picked = mate.id) }),
    );
    const parents = { mother, father: second.id };
    const confirm = {
      label: `Breed with ${nameOf(second)}`,
      note: skillsOf(second),
      isPrimary: true,
      refusal: refusalIn(desk.scene, breed, parents),
      ...closing(desk, desk.order('breed', parents)),
    };
    return {
      title: `A mate for ${nameOf(first)}`,
      detail: 'A child gets one strand of genes from each parent. Spots show a hidden colour.',
      subject: second.id,
      rows: [{ choices: mates }, { choices: [confirm] }],
    };
  };
}
