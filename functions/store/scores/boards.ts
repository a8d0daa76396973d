import * as v from 'valibot';
import type { RoomSettings } from '../../../engine/game/build.ts';
import { CURRENT_FORMAT, IS_NEW, IS_NOT_NEWER, itemReader, sweptAfter } from '../item.ts';
import { settingsName } from '../lobby/quick-rooms.ts';
import { optionsText } from '../rooms.ts';
import { when, type Key, type Range, type Table } from '../table.ts';
import { entryOf, meritOf, partitionOf, type Entry, type ActorKey } from './entries.ts';
import { RESULT_RETENTION_MS } from './results.ts';

/** All-time boards are kept for good, so a player can be on only so many in one game. */
export const MAX_BOARDS_PER_PLAYER = 100;

const ALL_TIME = 'all#';
const BATCH = 100;

const readRow = itemReader('leaderboard row', { merit: v.string() });

const readBest = itemReader('best score', {
  board: v.string(),
  merit: v.string(),
  map: v.string(),
  options: optionsText,
});

export type Best = ReturnType<typeof readBest>;

/** One ranking. Only rooms with the same settings are compared. */
export interface Board {
  readonly name: string;
  readonly settings: RoomSettings;
  readonly isSwept?: boolean;
}

export function allTimeBoard(settings: RoomSettings): Board {
  return { name: ALL_TIME + settingsName(settings), settings };
}

export function weeklyBoard(settings: RoomSettings, week: string): Board {
  return { name: `${week}#${settingsName(settings)}`, settings, isSwept: true };
}

const rowKey = (board: string, merit: string): Key => ({
  partition: `board#${board}`,
  sort: merit,
});

const bestKey = ({ name, settings }: Board, userId: string): Key => ({
  partition: partitionOf({ game: settings.game, userId }),
  sort: `best#${name}`,
});

/**
 * A board is a partition of rows in the order of merit. A player's *best*, one item that only
 * rises, says which of their rows counts: a crash or a race can leave others, which readers skip.
 */
export class Boards {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  /** Safe to repeat, in any order. The row comes first, so that a best always has its row. */
  async offer(board: Board, entry: Entry): Promise<void> {
    const { name, settings, isSwept } = board;
    const merit = meritOf(entry);
    const known = await this.best(board, entry.userId);
    if (known ? meritOf(known) >= merit : await this.#isOnTooMany(board, entry.userId)) return;
    const expiry = isSwept && sweptAfter(entry.atMs + RESULT_RETENTION_MS);
    const row = { ...CURRENT_FORMAT, ...expiry, merit };
    await this.#table.update(rowKey(name, merit), { set: row, only: IS_NOT_NEWER });
    const before = await this.#table.update(bestKey(board, entry.userId), {
      set: { ...row, board: name, map: settings.map, options: JSON.stringify(settings.options) },
      only: when.any(IS_NEW, { kind: '<', name: 'merit', value: merit }),
      returns: 'before',
    });
    const beaten = before?.['merit'];
    if (typeof beaten === 'string') await this.#table.delete(rowKey(name, beaten));
  }

  async best(board: Board, userId: string): Promise<Entry | undefined> {
    const item = await this.#table.get(bestKey(board, userId));
    return item && entryOf(readBest(item).merit);
  }

  /** Rows as they lie, stale ones included. `after` is a merit. */
  async rows({ name }: Pick<Board, 'name'>, range: Range): Promise<Entry[]> {
    const items = await this.#table.page(`board#${name}`, range);
    return items.map((item) => entryOf(readRow(item).merit));
  }

  async removeRow(board: string, merit: string): Promise<void> {
    await this.#table.delete(rowKey(board, merit));
  }

  /** A best that has risen meanwhile stays, so that its new row can still be found. */
  async withdraw(actor: ActorKey, { board, merit }: Best): Promise<void> {
    await this.removeRow(board, merit);
    const key = { partition: partitionOf(actor), sort: `best#${board}` };
    await this.#table.delete(key, when.equal('merit', merit));
  }

  allTimeBests(actor: ActorKey): Promise<Best[]> {
    return this.#bests(actor, { prefix: `best#${ALL_TIME}`, limit: MAX_BOARDS_PER_PLAYER });
  }

  /** A player's best on every board, a batch at a time. */
  async *everyBest(actor: ActorKey): AsyncGenerator<Best[]> {
    let after: string | undefined;
    do {
      const batch = await this.#bests(actor, { prefix: 'best#', after, limit: BATCH });
      yield batch;
      const last = batch[BATCH - 1];
      after = last && `best#${last.board}`;
    } while (after !== undefined);
  }

  async #bests(actor: ActorKey, range: Range): Promise<Best[]> {
    return (await this.#table.page(partitionOf(actor), range)).map(readBest);
  }

  async #isOnTooMany({ name, settings }: Board, userId: string): Promise<boolean> {
    if (!name.startsWith(ALL_TIME)) return false;
    const bests = await this.allTimeBests({ game: settings.game, userId });
    return bests.length >= MAX_BOARDS_PER_PLAYER;
  }
}
