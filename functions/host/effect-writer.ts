import type { Effect } from '../../engine/room/effects.ts';
import { DAY_MS } from '../store/item.ts';
import type { StoredRoom } from '../store/rooms.ts';
import type { Cloud } from './cloud.ts';

/** Carries out a room's effects. Safe to repeat, which it is until it resolves. */
export async function writeEffects(
  cloud: Cloud,
  room: StoredRoom,
  effects: readonly Effect[],
): Promise<void> {
  await Promise.all(effects.map((effect) => write(cloud, room, effect)));
}

async function write(
  { store, clock, limits }: Cloud,
  room: StoredRoom,
  { kind, value }: Effect,
): Promise<void> {
  if (kind === 'result') return store.users.keepResult(room.id, value, clock.now());
  if (limits.replayDays === 0) return;
  const expiresAtMs = clock.now() + limits.replayDays * DAY_MS;
  if (kind === 'journalChunk') await store.journals.keepChunk(room.id, value, expiresAtMs);
  if (kind === 'journalEnd') await store.journals.keepEnd(room, value, expiresAtMs);
}
