import type { HeldRight } from '../../../engine/contracts/api/rights.ts';
import type { PersonalData, Platform } from '../platform.ts';

export async function rightsOf({ store, builds }: Platform, userId: string): Promise<HeldRight[]> {
  const lists: Pick<HeldRight, 'kind' | 'game'>[] = [{ kind: 'ban' }];
  for (const { rules } of builds)
    lists.push({ kind: 'ban', game: rules.id }, { kind: 'grant', game: rules.id });
  const held = await Promise.all(
    lists.map(async (list) => {
      const right = await store.rights.find(list, userId);
      return right ? [{ ...list, sinceMs: right.sinceMs, reason: right.reason }] : [];
    }),
  );
  return held.flat();
}

export const rightsData: PersonalData = {
  name: 'rights',
  export: rightsOf,
  async erase(platform, userId) {
    const { users, rights } = platform.store;
    // An issuer's user comes back under the same id, and must not shed a ban that way.
    const keepsBans = (await users.user(userId))?.subject !== undefined;
    for (const right of await rightsOf(platform, userId))
      if (right.kind === 'grant' || !keepsBans) await rights.remove(right, userId);
    await rights.remove({ kind: 'operator' }, userId);
  },
};
