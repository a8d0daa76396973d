import * as v from 'valibot';
import { DAY_MS } from '../../engine/contracts/calendar.ts';
import type { OutsideEvent } from '../../engine/contracts/events.ts';
import { CURRENT_FORMAT, IS_NEW, itemReader, sweptAfter } from './item.ts';
import type { Key, Table } from './table.ts';

const PARTITION = 'parked-events';
const RETENTION_MS = 14 * DAY_MS;

const read = itemReader('parked event', { id: v.string(), type: v.string(), detail: v.string() });

const keyOf = ({ id }: OutsideEvent): Key => ({ partition: PARTITION, sort: id });

/** Events that the bus did not take, kept so that their rooms need not wait for it. */
export class ParkedEvents {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async park(event: OutsideEvent, nowMs: number): Promise<void> {
    const set = { ...CURRENT_FORMAT, ...sweptAfter(nowMs + RETENTION_MS), ...event };
    await this.#table.update(keyOf(event), { set, only: IS_NEW });
  }

  async some(limit: number): Promise<OutsideEvent[]> {
    return (await this.#table.page(PARTITION, { limit })).map(read);
  }

  async remove(event: OutsideEvent): Promise<void> {
    await this.#table.delete(keyOf(event));
  }
}
