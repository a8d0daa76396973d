import { entryOf, type Player } from '../../store/scores/entries.ts';
import { erasePlayer } from '../../store/scores/erase-player.ts';
import type { Played } from '../../store/scores/results.ts';
import type { Store } from '../../store/store.ts';
import type { PersonalData } from '../platform.ts';

/** Of each game. It keeps an export within Lambda's 6 MB reply. */
const EXPORTED_RESULTS = 2000;

export const scoreData: PersonalData = {
  name: 'scores',

  export: ({ store, builds }, userId) =>
    Promise.all(builds.map(({ rules }) => exportOf(store, { game: rules.id, userId }))),

  async erase({ store, builds, clock }, userId) {
    await store.results.markErased(userId, clock.now());
    for (const { rules } of builds) await erasePlayer(store, { game: rules.id, userId });
  },
};

async function exportOf(
  store: Store,
  player: Player,
): Promise<{ game: string; history: Played[]; olderFrom: string | undefined; bests: object[] }> {
  const { items, next } = await store.results.history(player, { limit: EXPORTED_RESULTS });
  const bests: object[] = [];
  for await (const batch of store.boards.everyBest(player))
    bests.push(...batch.map(({ merit, ...best }) => ({ ...best, ...entryOf(merit) })));
  return { game: player.game, history: items, olderFrom: next, bests };
}
