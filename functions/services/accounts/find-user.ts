import type { User } from '../../store/accounts/users.ts';
import type { Store } from '../../store/store.ts';
import { foldLogin } from './names.ts';

/** Takes a folded login. It makes the same two reads whether or not anyone has it. */
export async function userOfLogin(store: Store, login: string): Promise<User | undefined> {
  const claim = await store.logins.claimOn(login);
  const user = await store.users.liveUser(claim?.userId ?? 'nobody');
  return user?.login === login ? user : undefined;
}

/** For operators, who may be given either. */
export async function userOfIdOrLogin(store: Store, typed: string): Promise<User | undefined> {
  const folded = foldLogin(typed);
  return (await store.users.liveUser(folded)) ?? userOfLogin(store, folded);
}
