import { BEATS, SKILL_OF_MOVE } from '../../rules/bout.ts';
import { piplingOf } from '../../rules/farm.ts';
import { nameOf, skillOf } from '../../rules/genes.ts';
import { cornerOf } from '../../rules/goods.ts';
import { unfitness } from '../../rules/life.ts';
import { entryRefusal } from '../../rules/ring.ts';
import type { Pipling } from '../../rules/save.ts';
import { MOVES, ROUNDS, type Corner, type Fight, type Move } from '../../rules/state.ts';
import { tellingOf } from '../telling.ts';
import { counted, farmerNameOf, skillsOf, timeLeft, titled } from '../wording.ts';
import { closing, piplingChoice, stepper } from './choices.ts';
import type { Choice, Desk, Page, Panel, Row } from './panel.ts';

interface Entry {
  readonly row: Row;
  readonly pipling: number;
  readonly note: string;
  readonly refusal: string | undefined;
}

/** Lets the player pick who fights. It starts on one that is fit. */
function entryPicker(): (desk: Desk, stake: number) => Entry {
  let picked: number | undefined;
  return (desk, stake) => {
    const { own, nowMs } = desk;
    const entrant =
      piplingOf(own, picked) ?? own.herd.find((each) => !unfitness(each, nowMs)) ?? own.herd[0];
    const choices = own.herd.map((each) =>
      piplingChoice(desk, each, { isPicked: each === entrant, press: () => (picked = each.id) }),
    );
    const pipling = entrant?.id ?? 0;
    const refusal = entryRefusal({ farm: own }, pipling, stake, nowMs);
    return { row: { choices }, pipling, note: entrant ? skillsOf(entrant) : '', refusal };
  };
}

const stakeText = (stake: number): string => (stake ? `for ${counted(stake, 'coin')}` : 'for fun');

const fighterText = (pipling: Pipling | undefined): string =>
  pipling ? `${nameOf(pipling)} has ${skillsOf(pipling)}.` : '';

export function challengePage(rival: number): Page {
  const pick = entryPicker();
  let stake = 0;
  return (desk) => {
    const other = desk.scene.view.farmers.get(rival);
    if (other === undefined) return undefined;
    const { row, pipling, note, refusal } = pick(desk, stake);
    const order = closing(desk, desk.order('challenge', { rival, pipling, stake }));
    const confirm = {
      label: `Fight ${stakeText(stake)}`,
      note,
      refusal,
      isPrimary: true,
      ...order,
    };
    const bounds = { value: stake, least: 0, most: desk.own.coins };
    const staking = other.isBot ? [] : [stepper('Stake', bounds, (value) => (stake = value))];
    return {
      title: `Challenge ${farmerNameOf(desk.scene, rival)}`,
      rows: [row, ...staking, { choices: [confirm] }],
    };
  };
}

/** The player's side of one fight, from being asked to its result. */
export function fightPage(): Page {
  const pick = entryPicker();
  const plan: Move[] = [];
  return (desk) => {
    const { fight } = desk.scene.view;
    const own = cornerOf(fight, desk.scene.seat);
    if (fight === undefined || own === undefined) return undefined;
    const other = own === fight.rival ? fight.challenger : fight.rival;
    if (fight.stage === 'shown') return result(desk, fight, own, other);
    if (fight.stage === 'choosing') return choosing(desk, fight, { own, other }, plan);
    return own === fight.rival ? asked(desk, fight, pick(desk, fight.stake)) : undefined;
  };
}

function backingOut(desk: Desk, { number, untilMs }: Fight, label: string): Choice {
  return { label, note: timeLeft(untilMs, desk.nowMs), ...desk.order('backOut', { number }) };
}

function asked(desk: Desk, fight: Fight, { row, pipling, note, refusal }: Entry): Panel {
  const { number, challenger, stake } = fight;
  const enter = { label: 'Accept', note, refusal, ...desk.order('enter', { number, pipling }) };
  return {
    title: `${farmerNameOf(desk.scene, challenger.seat)} challenges you ${stakeText(stake)}`,
    detail: fighterText(challenger.pipling),
    rows: [row, { choices: [backingOut(desk, fight, 'Decline'), { ...enter, isPrimary: true }] }],
  };
}

function choosing(
  desk: Desk,
  fight: Fight,
  { own, other }: Record<'own' | 'other', Corner>,
  plan: Move[],
): Panel {
  const backOut = backingOut(desk, fight, 'Back out');
  if (own.hasChosen) {
    const title = `Waiting for ${farmerNameOf(desk.scene, other.seat)}`;
    return { title, detail: own.moves.map(titled).join(', '), rows: [{ choices: [backOut] }] };
  }
  const isPlanned = plan.length === ROUNDS;
  const moves = MOVES.map((move) => ({
    label: `${titled(move)} ${own.pipling ? skillOf(own.pipling, SKILL_OF_MOVE[move]) : ''}`,
    note: `beats ${BEATS[move]}`,
    refusal: isPlanned ? `That is ${ROUNDS} already.` : undefined,
    press: () => plan.push(move),
  }));
  const confirm = {
    label: 'Fight',
    isPrimary: isPlanned,
    refusal: isPlanned ? undefined : `Choose ${ROUNDS} moves.`,
    ...desk.order('choose', { number: fight.number, moves: [...plan] }),
  };
  const slots = Array.from({ length: ROUNDS }, (_, round) => titled(plan[round] ?? '?'));
  return {
    title: `Your secret moves: ${slots.join(', ')}`,
    detail: `${fighterText(other.pipling)} A charge uses might, a dodge speed and a trick wit.`,
    rows: [
      { choices: moves },
      { choices: [backOut, { label: 'Undo', press: () => plan.pop() }, confirm] },
    ],
  };
}

function result(desk: Desk, fight: Fight, own: Corner, other: Corner): Panel {
  const { round, struck, isTold } = tellingOf(fight, desk.nowMs);
  const life = `Life: ${own.life[struck]} against ${other.life[struck]}.`;
  if (!isTold) {
    const [move, answer] = [own.moves[round ?? -1], other.moves[round ?? -1]];
    const title = move && answer ? `Your ${move} meets a ${answer}` : 'Both are ready';
    return { title, detail: life, rows: [] };
  }
  const coins = fight.stake > 0 ? ` ${counted(fight.stake, 'coin')}` : '';
  const verb = fight.winner === own.seat ? 'win' : 'lose';
  const fate = own.life.at(-1) === 0 ? ' Yours turns into a seed, and will be back.' : '';
  const title = fight.winner === undefined ? 'A draw' : `You ${verb}${coins}`;
  return { title, detail: life + fate, rows: [] };
}
