import type { ArenaRoom, State, View } from './state.ts';

const LEADERS = 5;

/** Sorting is left to once a second, and its result is kept, so that a view only copies it. */
export function rankFighters(state: State): void {
  const ranked = [...state.fighters].toSorted((a, b) => b[1].score - a[1].score || a[0] - b[0]);
  for (const [index, [, fighter]] of ranked.entries()) {
    const above = ranked[index - 1]?.[1];
    fighter.rank = above?.score === fighter.score ? above.rank : index + 1;
  }
  state.leaders = ranked.slice(0, LEADERS).map(([seat, { score }]) => ({ seat, score }));
}

export function leadersOf({ state, seats }: ArenaRoom): View['leaders'] {
  const leaders: View['leaders'] = [];
  for (const { seat, score } of state.leaders) {
    const holder = seats.get(seat);
    if (holder) leaders.push({ seat, nickname: holder.nickname, score, isBot: holder.isBot });
  }
  return leaders;
}
