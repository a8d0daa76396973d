import type { Readout } from 'ghostloop/client';
import { winsThisWeek } from '../rules/farm.ts';
import { looksOf, skillOf, SKILLS } from '../rules/genes.ts';
import { cornerOf } from '../rules/goods.ts';
import type { Pipling } from '../rules/save.ts';
import { timeOf, type RanchScene } from '../rules/state.ts';
import { coatOf, GOLD } from './art/palette.ts';
import { tellingOf } from './telling.ts';

export function titled(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function counted(count: number, thing: string): string {
  return `${count} ${thing}${count === 1 ? '' : 's'}`;
}

/** Such as 4:05. */
export function timeLeft(untilMs: number, nowMs: number): string {
  const seconds = Math.max(0, Math.ceil((untilMs - nowMs) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function farmerNameOf({ view }: RanchScene, seat: number): string {
  return view.farmers.get(seat)?.nickname || `Farmer ${seat + 1}`;
}

export function skillsOf(pipling: Pipling): string {
  return SKILLS.map((skill) => `${skill} ${skillOf(pipling, skill)}`).join(', ');
}

export function descriptionOf(pipling: Pipling): string {
  const { shape, coat, spots } = looksOf(pipling);
  const spotted = spots === coat ? '' : ` with ${coatOf(spots).name} spots`;
  const wins = pipling.wins > 0 ? ` · ${counted(pipling.wins, 'win')}` : '';
  return `${titled(shape)}, ${coatOf(coat).name}${spotted} · generation ${pipling.generation}${wins}`;
}

/** While a fight is played out, the bar does not give its result away. */
export function readoutsOf(scene: RanchScene): Readout[] {
  const { own, fight } = scene.view;
  if (own === undefined) return [];
  const nowMs = timeOf(scene);
  const isUntold =
    fight?.stage === 'shown' && cornerOf(fight, scene.seat) && !tellingOf(fight, nowMs).isTold;
  const shown = (count: number): string => (isUntold ? '…' : String(count));
  return [
    { label: 'Coins', value: shown(own.coins), color: GOLD },
    { label: 'Week’s wins', value: shown(winsThisWeek(own, nowMs)) },
  ];
}
