import * as v from 'valibot';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import { CURRENT_FORMAT, IS_NOT_NEWER, itemReader, sweptAfter } from '../item.ts';
import type { Table } from '../table.ts';

export const USAGE_RETENTION_MS = 400 * DAY_MS;

const read = itemReader('usage', {
  game: v.string(),
  roomsStarted: v.number(),
  roomSeconds: v.number(),
  playerSeconds: v.number(),
});

export type GameUsage = ReturnType<typeof read>;

/** In UTC: `2027-01-15`. */
export function dayOf(atMs: number): string {
  return new Date(atMs).toISOString().slice(0, 10);
}

/** How much each game was played on each day. */
export class Usage {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  /** Not safe to repeat. */
  async add({ game, ...add }: GameUsage, nowMs: number): Promise<void> {
    const set = { ...CURRENT_FORMAT, ...sweptAfter(nowMs + USAGE_RETENTION_MS), game };
    const key = { partition: `usage#${dayOf(nowMs)}`, sort: `game#${game}` };
    await this.#table.update(key, { set, add, only: IS_NOT_NEWER });
  }

  async on(day: string): Promise<GameUsage[]> {
    return (await this.#table.query(`usage#${day}`)).map(read);
  }
}
