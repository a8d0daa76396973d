import type { Readout } from 'ghostloop/client';
import { isEaten } from '../rules/board.ts';
import type { ChaseScene } from '../rules/state.ts';
import { PALETTE, seatColor } from './palette.ts';

/** With so few pellets left, the verdict counts them. */
const NEAR_MISS_PELLETS = 20;

/** The player's own figures come first, since a narrow bar may cut the last ones off. */
export function readoutsOf({ view, seat: ownSeat, options }: ChaseScene): Readout[] {
  const scoreOf = (seat: number, score: number): Readout => ({
    label: seat === ownSeat ? 'You' : `P${seat + 1}`,
    value: `${score}`,
    color: seatColor(seat),
  });
  const others = [...view.runners]
    .filter(([seat]) => seat !== ownSeat)
    .sort(([first], [second]) => first - second)
    .map(([seat, { score }]) => scoreOf(seat, score));
  const level = { label: 'Level', value: `${view.level}` };
  const own = view.runners.get(ownSeat);
  if (own === undefined) return [...others, level];
  const lives = {
    label: 'Lives',
    value: options.endless ? '∞' : `${own.lives}`,
    ...(own.lives === 1 && { color: PALETTE.danger }),
  };
  return [scoreOf(ownSeat, own.score), lives, ...others, level];
}

export function verdictOf({ view, world, seat }: ChaseScene): string {
  const left = world.pellets.filter((_, pellet) => !isEaten(view, pellet)).length;
  const percent = Math.floor(100 * (1 - left / world.pellets.length));
  const progress =
    left <= NEAR_MISS_PELLETS && percent >= 50
      ? `Only ${left} ${left === 1 ? 'light' : 'lights'} short of clearing level ${view.level}!`
      : `Level ${view.level}, with ${percent}% of its light gathered.`;
  if (view.runners.size < 2) return progress;
  const best = Math.max(...[...view.runners.values()].map(({ score }) => score));
  const [winner, ...tied] = [...view.runners].filter(([, { score }]) => score === best);
  if (winner === undefined || tied.length > 0) return `A tie. ${progress}`;
  return `${winner[0] === seat ? 'You' : `P${winner[0] + 1}`} shone brightest. ${progress}`;
}
