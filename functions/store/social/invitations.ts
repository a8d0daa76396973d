import * as v from 'valibot';
import { CURRENT_FORMAT, IS_NOT_NEWER, itemReader, sweptAfter } from '../item.ts';
import type { Key, Table } from '../table.ts';

const read = itemReader('invitation', {
  /** Who sent it. */
  userId: v.string(),
  name: v.string(),
  roomId: v.string(),
  game: v.string(),
  expiresAtMs: v.number(),
});

type StoredInvitation = ReturnType<typeof read>;

const keyOf = (toId: string, fromId: string): Key => ({
  partition: `invitations#${toId}`,
  sort: `from#${fromId}`,
});

/** Invitations to rooms. A user has at most one from each friend. */
export class Invitations {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async put(toId: string, invitation: StoredInvitation): Promise<void> {
    await this.#table.update(keyOf(toId, invitation.userId), {
      set: { ...CURRENT_FORMAT, ...sweptAfter(invitation.expiresAtMs), ...invitation },
      only: IS_NOT_NEWER,
    });
  }

  async to(userId: string, nowMs: number): Promise<StoredInvitation[]> {
    const all = (await this.#table.query(`invitations#${userId}`)).map(read);
    return all.filter(({ expiresAtMs }) => expiresAtMs > nowMs);
  }

  async remove(toId: string, fromId: string): Promise<void> {
    await this.#table.delete(keyOf(toId, fromId));
  }
}
