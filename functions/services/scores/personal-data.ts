import { entryOf, type Player } from '../../store/scores/entries.ts';
import { erasePlayer } from '../../store/scores/erase-player.ts';
import type { Played } from '../../store/scores/results.ts';
import type { Store } from '../../store/store.ts';
import type { PersonalData, Platform } from '../platform.ts';

/** Of each game. It keeps an export within Lambda's 6 MB reply. */
const EXPORTED_RESULTS = 2000;

export const scoreData: PersonalData = {
  name: 'scores',

  async export(platform, userId) {
    const players = await playersOfUser(platform, userId);
    return Promise.all(players.map((player) => exportOf(platform.store, player)));
  },

  async erase(platform, userId) {
    const { store, clock } = platform;
    await store.results.markErased(userId, clock.now());
    for (const player of await playersOfUser(platform, userId)) await erasePlayer(store, player);
  },
};

/** Also in games that are no longer deployed. */
export async function playersOfUser(
  { store, builds }: Platform,
  userId: string,
): Promise<Player[]> {
  const actors = await store.users.actors(userId);
  const games = new Set([
    ...builds.map(({ rules }) => rules.id),
    ...actors.map(({ game }) => game),
  ]);
  return [...games].map((game) => ({ game, userId }));
}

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
