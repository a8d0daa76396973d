import * as v from 'valibot';
import type { Page, PageRequest } from '../../../engine/contracts/api/paging.ts';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import { CURRENT_FORMAT, itemReader, sweptAfter } from '../item.ts';
import { readPage, sortable } from '../pages.ts';
import type { StoredRoom } from '../rooms.ts';
import { when, type Key, type Table } from '../table.ts';

const readEntry = itemReader('public room', {
  game: v.string(),
  roomId: v.string(),
  createdAtMs: v.number(),
  listedAtMs: v.number(),
});

export type PublicRoom = ReturnType<typeof readEntry>;

const PREFIX = 'room#';
const keyOf = ({ game, createdAtMs, roomId }: PublicRoom): Key => ({
  partition: `rooms#${game}`,
  sort: `${PREFIX}${sortable(createdAtMs)}#${roomId}`,
});

/** Each game's public rooms, newest first. An entry is a hint, which its reader checks. */
export class RoomLists {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async add({ id: roomId, game, createdAtMs = 0 }: StoredRoom, nowMs: number): Promise<void> {
    const entry = { game, roomId, createdAtMs, listedAtMs: nowMs };
    await this.#table.update(keyOf(entry), {
      set: { ...CURRENT_FORMAT, ...sweptAfter(nowMs + DAY_MS), ...entry },
    });
  }

  page(game: string, request: PageRequest): Promise<Page<PublicRoom>> {
    const list = { partition: `rooms#${game}`, prefix: PREFIX, isDescending: true };
    return readPage(this.#table, { ...list, read: readEntry }, request);
  }

  /** Unless the room has been listed anew since. */
  async drop(entry: PublicRoom): Promise<void> {
    await this.#table.delete(keyOf(entry), when.equal('listedAtMs', entry.listedAtMs));
  }
}
