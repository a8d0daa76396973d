import type { Store } from '../store.ts';
import type { Player } from './entries.ts';

/** Removes all of a player's scores. Safe to repeat, also after it was cut short. */
export async function erasePlayer(store: Store, player: Player): Promise<void> {
  for await (const bests of store.boards.everyBest(player)) {
    await Promise.all(
      bests.map(async (best) => {
        await store.championships.forget(best.board, player.userId);
        await store.boards.withdraw(player, best);
      }),
    );
  }
  await store.results.erase(player);
}
