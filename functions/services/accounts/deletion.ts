import { traceOf } from '../../../engine/errors.ts';
import type { User } from '../../store/accounts/users.ts';
import { removeUser } from '../lobby/room-control.ts';
import type { Platform } from '../platform.ts';
import { PERSONAL_DATA } from './personal-data.ts';

/** The mark on the user decides. Whoever next meets it, or the list, finishes what was cut short. */
export async function deleteUser(platform: Platform, userId: string): Promise<void> {
  const { store, clock } = platform;
  await store.deletions.add(userId, clock.now());
  await store.users.markDeleted(userId);
  await finishListed(platform, userId);
}

export async function unlessDeleted(
  platform: Platform,
  user: User | undefined,
): Promise<User | undefined> {
  if (!user?.isBeingDeleted) return user;
  await finishListed(platform, user.userId);
  return undefined;
}

/** Rides on a stranger's request, since nothing runs on a schedule, and so must not fail it. */
export async function finishOverdueDeletion(platform: Platform): Promise<void> {
  const { store, clock, log } = platform;
  try {
    const userId = await store.deletions.takeOverdue(clock.now());
    if (userId !== undefined) await finishListed(platform, userId);
  } catch (error) {
    log.error('A deletion could not be finished.', { trace: traceOf(error) });
  }
}

async function finishListed(platform: Platform, userId: string): Promise<void> {
  const { users, logins, deletions } = platform.store;
  const user = await users.user(userId);
  if (user?.isBeingDeleted) {
    await removeUser(platform, userId, 'removed');
    for (const data of PERSONAL_DATA) await data.erase(platform, userId);
    if (user.login !== undefined) await logins.release(user.login, userId);
    await users.erase(userId);
  }
  await deletions.remove(userId);
}
