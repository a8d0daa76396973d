import * as v from 'valibot';
import type { Page, PageRequest } from '../../../engine/contracts/api/paging.ts';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import { CURRENT_FORMAT, itemReader, sweptAfter } from '../item.ts';
import { readPage, sortable } from '../pages.ts';
import { newId } from '../secrets.ts';
import type { Table } from '../table.ts';

const RETENTION_MS = 400 * DAY_MS;
const PARTITION = 'audit';

const read = itemReader('audit entry', {
  atMs: v.number(),
  operatorId: v.string(),
  /** The path that was called, or the command that was run. */
  action: v.string(),
  /** Its request, as JSON. */
  details: v.string(),
});

export type AuditEntry = ReturnType<typeof read>;

/** What operators have asked for, newest first. */
export class AuditLog {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async add(entry: AuditEntry): Promise<void> {
    const sort = `${sortable(Math.round(entry.atMs))}#${newId()}`;
    const set = { ...CURRENT_FORMAT, ...sweptAfter(entry.atMs + RETENTION_MS), ...entry };
    await this.#table.update({ partition: PARTITION, sort }, { set });
  }

  list(page: PageRequest): Promise<Page<AuditEntry>> {
    return readPage(
      this.#table,
      { partition: PARTITION, prefix: '', isDescending: true, read },
      page,
    );
  }
}
