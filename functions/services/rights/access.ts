import { ApiError } from '../http/api-error.ts';
import type { Platform } from '../platform.ts';

/** Refuses a banned user, and one with no grant for a game by invitation. Operators need no grant. */
export async function checkMayPlay(
  { store: { rights }, services }: Pick<Platform, 'store' | 'services'>,
  { userId, isOperator }: { readonly userId: string; readonly isOperator?: boolean },
  game: string,
): Promise<void> {
  const needsGrant = services.byInvitation.includes(game) && !isOperator;
  const [banFromAll, ban, grant] = await Promise.all([
    rights.find({ kind: 'ban' }, userId),
    rights.find({ kind: 'ban', game }, userId),
    needsGrant ? rights.find({ kind: 'grant', game }, userId) : undefined,
  ]);
  if (banFromAll ?? ban) throw new ApiError(403, 'banned', 'You may no longer play this game.');
  if (needsGrant && grant === undefined) {
    const message = `This game is by invitation. To be invited, give its operator your user id: ${userId}.`;
    throw new ApiError(403, 'not-invited', message);
  }
}
