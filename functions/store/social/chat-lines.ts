import * as v from 'valibot';
import { chatLineReply, type ChatLine } from '../../../engine/contracts/api/chat.ts';
import type { Page, PageRequest } from '../../../engine/contracts/api/paging.ts';
import { CURRENT_FORMAT, IS_NOT_NEWER, itemReader, sweptAfter } from '../item.ts';
import { readPage, sortable } from '../pages.ts';
import { newId } from '../secrets.ts';
import type { Key, Table } from '../table.ts';

const CHAT_RETENTION_MS = 60 * 60 * 1000;

const read = itemReader('chat line', chatLineReply.entries);
const readVisit = itemReader('chat visit', { roomId: v.string() });

const partitionOf = (roomId: string): string => `chat#${roomId}`;
const lineKey = (roomId: string, id: string): Key => ({ partition: partitionOf(roomId), sort: id });
const visitKey = (userId: string, roomId: string): Key => ({
  partition: `chatted#${userId}`,
  sort: `room#${roomId}`,
});

/** What was said in each room lately, and where each user spoke, so that their lines can be found. */
export class ChatLines {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async add(roomId: string, said: Omit<ChatLine, 'id'>): Promise<ChatLine> {
    const line = { ...said, id: `${sortable(Math.round(said.atMs))}-${newId()}` };
    const common = { ...CURRENT_FORMAT, ...sweptAfter(said.atMs + CHAT_RETENTION_MS) };
    await this.#table.update(visitKey(said.userId, roomId), {
      set: { ...common, roomId },
      only: IS_NOT_NEWER,
    });
    await this.#table.update(lineKey(roomId, line.id), { set: { ...common, ...line } });
    return line;
  }

  /** Newest first. */
  async list(roomId: string, page: PageRequest, nowMs: number): Promise<Page<ChatLine>> {
    const list = { partition: partitionOf(roomId), prefix: '', isDescending: true, read };
    const { items, next } = await readPage(this.#table, list, page);
    const fresh = items.filter(({ atMs }) => atMs + CHAT_RETENTION_MS > nowMs);
    return { items: fresh, next: fresh.length === items.length ? next : undefined };
  }

  async saidBy(userId: string): Promise<(ChatLine & { roomId: string })[]> {
    const said = [];
    for (const roomId of await this.#roomsOf(userId)) {
      for (const line of await this.#linesOf(userId, roomId)) said.push({ ...line, roomId });
    }
    return said;
  }

  async erase(userId: string): Promise<void> {
    for (const roomId of await this.#roomsOf(userId)) {
      for (const { id } of await this.#linesOf(userId, roomId))
        await this.#table.delete(lineKey(roomId, id));
      await this.#table.delete(visitKey(userId, roomId));
    }
  }

  async #roomsOf(userId: string): Promise<string[]> {
    return (await this.#table.query(`chatted#${userId}`)).map((item) => readVisit(item).roomId);
  }

  async #linesOf(userId: string, roomId: string): Promise<ChatLine[]> {
    const lines = (await this.#table.query(partitionOf(roomId))).map(read);
    return lines.filter((line) => line.userId === userId);
  }
}
