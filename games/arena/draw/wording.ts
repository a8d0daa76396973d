import type { Readout, Standing } from 'ghostloop/client';
import { personalityOf } from '../rules/fighters.ts';
import type { ArenaScene } from '../rules/state.ts';
import { secondsLeft, WARNING_SECONDS } from './cues.ts';
import { colorOf, PALETTE } from './palette.ts';

const SUFFIXES: Readonly<Partial<Record<Intl.LDMLPluralRule, string>>> = {
  one: 'st',
  two: 'nd',
  few: 'rd',
};

export function hintFor(device: 'touch' | 'keys'): string {
  const controls = {
    touch: 'Left thumb moves, right thumb fires.',
    keys: 'WASD or arrows move. Click, or press IJKL, to fire.',
  }[device];
  return `${controls} You see only what your lamp lights.`;
}

export function readoutsOf({
  view: { own, framesLeft, fighterCount },
  options,
}: ArenaScene): Readout[] {
  const seconds = secondsLeft(framesLeft);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const time = {
    label: 'Time',
    value: options.endless ? '∞' : clock,
    ...(seconds <= WARNING_SECONDS && { color: PALETTE.gold }),
  };
  if (own === undefined) return [{ label: 'Fighters', value: `${fighterCount}` }, time];
  return [
    { label: 'Score', value: `${own.score}`, color: PALETTE.own },
    // At the end the clock says nothing.
    seconds > 0 ? time : { label: 'Hits', value: `${own.hitsLanded}` },
    { label: 'KOs', value: `${own.takedowns}` },
    { label: 'Hurt', value: `${own.hitsTaken}` },
  ];
}

/** The leaders, and the player below them unless among them. */
export function standingsOf({ view: { leaders, own }, seat: ownSeat }: ArenaScene): Standing[] {
  const you = { name: 'You', isOwn: true, color: PALETTE.own };
  const rows = leaders.map(({ seat, nickname, score, isBot }): Standing => {
    const rank = 1 + leaders.findIndex((leader) => leader.score === score);
    if (seat === ownSeat) return { ...you, rank, score };
    return {
      rank,
      name: nickname,
      score,
      isBot,
      color: colorOf(isBot ? personalityOf(seat) : 'player', seat),
    };
  });
  if (own === undefined || rows.some(({ isOwn }) => isOwn)) return rows;
  return [...rows, { ...you, rank: own.rank, score: own.score }];
}

export function verdictOf({ view: { own, leaders, fighterCount } }: ArenaScene): string {
  const [first, second] = leaders;
  if (own === undefined) return first ? `${first.nickname} takes the arena.` : 'Time is up.';
  if (fighterCount === 1 || first?.score === 0) return 'Time is up.';
  if (own.rank === 1)
    return first?.score === second?.score ? 'A tie for first!' : 'The arena is yours!';
  const suffix = SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(own.rank)] ?? 'th';
  return `You came ${own.rank}${suffix} of ${fighterCount}.`;
}
