import type { User } from '../../store/accounts/users.ts';
import { ApiError } from '../http/api-error.ts';
import type { Platform } from '../platform.ts';
import { unlessDeleted } from './deletion.ts';
import { newLoginOf } from './names.ts';
import { hashPassword } from './passwords.ts';
import { newRecoveryCode, recoveryHashOf } from './recovery-codes.ts';
import { addressAllowance, takeTry } from './tries.ts';

/** Longer than any request, so an older claim that its user does not bear was cut short. */
const CLAIM_LIFE_MS = 60_000;

/** Claims the login, and then gives it to the user in the one write that decides. */
export async function addLogin(
  platform: Platform,
  user: User,
  request: { login: string; password: string; address: string },
): Promise<{ login: string; recoveryCode: string }> {
  const { users, logins } = platform.store;
  const { userId } = user;
  if (user.login !== undefined || user.subject !== undefined) throw hasLogin();
  const login = newLoginOf(request.login);
  // A refusal here does tell that a login exists, so asking is slowed as guessing is.
  await takeTry(platform, addressAllowance(request.address), [`sign-ups#${userId}`, 20, 'hour']);
  if (!(await claim(platform, login, userId)))
    throw new ApiError(409, 'login-taken', 'That login is taken. Choose another.');
  const recoveryCode = newRecoveryCode();
  const passwordHash = await hashPassword(request.password);
  const secrets = { passwordHash, recoveryHash: recoveryHashOf(recoveryCode) };
  if (await users.addLogin(userId, login, secrets)) return { login, recoveryCode };
  if ((await users.liveUser(userId))?.login !== login) await logins.release(login, userId);
  throw hasLogin();
}

async function claim(platform: Platform, login: string, userId: string): Promise<boolean> {
  const { store, clock } = platform;
  const earlier = await store.logins.claimOn(login);
  const holder = earlier && (await unlessDeleted(platform, await store.users.user(earlier.userId)));
  const claimedAtMs = clock.now();
  const isAbandoned =
    earlier && holder?.login !== login && earlier.claimedAtMs + CLAIM_LIFE_MS <= claimedAtMs;
  return store.logins.claim(login, { userId, claimedAtMs }, isAbandoned ? earlier : undefined);
}

function hasLogin(): ApiError {
  return new ApiError(409, 'has-login', 'This account already has a way to sign in.');
}
