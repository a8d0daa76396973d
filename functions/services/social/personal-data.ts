import type { PersonalData } from '../platform.ts';
import { relationOf } from './relations.ts';

export const socialData: PersonalData = {
  name: 'social',

  /** By relation, so that it never shows who has blocked the user. */
  async export({ store, clock }, userId) {
    const ties = await store.ties.of(userId, clock.now());
    return {
      contacts: [...ties]
        .map(([otherId, tie]) => ({ userId: otherId, relation: relationOf(tie) }))
        .filter(({ relation }) => relation !== 'none'),
      invitations: await store.invitations.to(userId, clock.now()),
      chat: await store.chatLines.saidBy(userId),
    };
  },

  async erase({ store, clock }, userId) {
    for (const otherId of (await store.ties.of(userId, clock.now())).keys()) {
      await store.invitations.remove(otherId, userId);
      const pair = [userId, otherId] as const;
      if (!(await store.ties.change(pair, () => ({ own: 'none', their: 'none' }), clock.now())))
        throw new Error('A tie kept changing while it was being erased.');
    }
    for (const invitation of await store.invitations.to(userId, 0))
      await store.invitations.remove(userId, invitation.userId);
    await store.chatLines.erase(userId);
  },
};
