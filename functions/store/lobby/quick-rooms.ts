import * as v from 'valibot';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import type { RoomSettings } from '../../../engine/game/build.ts';
import { CURRENT_FORMAT, IS_NEW, itemReader, sweptAfter } from '../item.ts';
import { hashOf } from '../secrets.ts';
import { when, type Key, type Table } from '../table.ts';

const readPointer = itemReader('quick-play pointer', { roomId: v.string() });

/** Equal for two rooms exactly when they play the same game in the same way. */
export function settingsName({ game, map, options }: RoomSettings): string {
  const sorted = Object.entries(options).sort(([first], [second]) => (first < second ? -1 : 1));
  return `${game}#${hashOf(JSON.stringify([map, sorted]))}`;
}

const keyOf = (settings: RoomSettings): Key => ({
  partition: `quick#${settingsName(settings)}`,
  sort: 'quick',
});

/** For each way to play, the one room that quick play is filling. */
export class QuickRooms {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async current(settings: RoomSettings): Promise<string | undefined> {
    const item = await this.#table.get(keyOf(settings));
    return item && readPointer(item).roomId;
  }

  /** Of those who find `previous` full, one replaces it, and the others join that one's room. */
  async replace(
    settings: RoomSettings,
    { previous, next }: { previous: string | undefined; next: string },
    nowMs: number,
  ): Promise<void> {
    await this.#table.update(keyOf(settings), {
      set: { ...CURRENT_FORMAT, ...sweptAfter(nowMs + DAY_MS), roomId: next },
      only: previous === undefined ? IS_NEW : when.equal('roomId', previous),
    });
  }
}
