/**
 * A stand-in holds a place in a room for an operator: a scripted player, or a view of the whole map.
 * It has an id where a user's would be, but no account, no scores and no daily budget. Users' ids are
 * hexadecimal, so none is taken for one.
 */
export const STAND_IN_PREFIX = 'stand-in-';

export function isStandIn(userId: string): boolean {
  return userId.startsWith(STAND_IN_PREFIX);
}
