import type { Platform } from '../platform.ts';

/** Whose bearer token this is; `undefined` if it is nobody's any more. */
export async function authenticate(
  { store, clock }: Platform,
  token: string,
): Promise<{ userId: string; isOperator: boolean } | undefined> {
  const userId = await store.users.userOfSession(token, clock.now());
  const user = userId === undefined ? undefined : await store.users.liveUser(userId);
  return user && { userId: user.userId, isOperator: user.isOperator };
}
