import type { Player } from '../store/scores/entries.ts';
import { erasePlayer } from '../store/scores/erase-player.ts';
import type { Cloud } from './cloud.ts';

/** A deletion marks and then erases, and this writes and then looks, so one sees the other. */
export async function unlessErased(
  cloud: Cloud,
  player: Player,
  write: () => Promise<void>,
): Promise<void> {
  if (!(await isErased(cloud, player))) {
    await write();
    if (!(await isErased(cloud, player))) return;
  }
  await Promise.all([erasePlayer(cloud.store, player), cloud.store.saves.erase(player)]);
}

async function isErased({ store }: Cloud, { userId }: Player): Promise<boolean> {
  const erasedAtMs = await store.results.erasedAtMs(userId);
  if (erasedAtMs === undefined) return false;
  // A user of a studio's own issuer can start afresh under the same id.
  const user = await store.users.user(userId);
  return user === undefined || user.createdAtMs <= erasedAtMs;
}
