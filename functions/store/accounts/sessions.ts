import * as v from 'valibot';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import { CURRENT_FORMAT, EXISTS, itemReader, sweptAfter } from '../item.ts';
import { hashOf, newSecret } from '../secrets.ts';
import type { Item, Key, Table } from '../table.ts';

/** Counted from a session's last use, to within a day. */
const SESSION_LIFE_MS = 90 * DAY_MS;

const ENTRIES = {
  userId: v.string(),
  expiresAtMs: v.number(),
  generation: v.optional(v.number(), 0),
};

const readSession = itemReader('session', ENTRIES);
const readLink = itemReader('sign-in link', ENTRIES);

export type Session = ReturnType<typeof readSession>;

type Holder = Pick<Session, 'userId' | 'generation'>;

function keyOf(kind: 'session' | 'link', secret: string): Key {
  return { partition: `${kind}#${hashOf(secret)}`, sort: kind };
}

function until(expiresAtMs: number): Item {
  return { ...sweptAfter(expiresAtMs), expiresAtMs };
}

/** Sessions, and the one-time links that open one. */
export class Sessions {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  /** Gives the session's token. */
  open(holder: Holder, nowMs: number): Promise<string> {
    return this.#issue('session', holder, nowMs + SESSION_LIFE_MS);
  }

  async find(token: string, nowMs: number): Promise<Session | undefined> {
    const item = await this.#table.get(keyOf('session', token));
    const session = item && readSession(item);
    return session && session.expiresAtMs > nowMs ? session : undefined;
  }

  /** Writes at most once a day. */
  async keepAlive(token: string, { expiresAtMs }: Session, nowMs: number): Promise<void> {
    if (expiresAtMs > nowMs + SESSION_LIFE_MS - DAY_MS) return;
    const set = until(nowMs + SESSION_LIFE_MS);
    await this.#table.update(keyOf('session', token), { set, only: EXISTS });
  }

  async close(token: string): Promise<void> {
    await this.#table.delete(keyOf('session', token));
  }

  /** Gives the link's key. */
  issueLink(holder: Holder, expiresAtMs: number): Promise<string> {
    return this.#issue('link', holder, expiresAtMs);
  }

  async redeemLink(key: string, nowMs: number): Promise<Holder | undefined> {
    const item = await this.#table.delete(keyOf('link', key));
    const link = item && readLink(item);
    return link && link.expiresAtMs > nowMs ? link : undefined;
  }

  async #issue(kind: 'session' | 'link', holder: Holder, expiresAtMs: number): Promise<string> {
    const { userId, generation } = holder;
    const secret = newSecret();
    await this.#table.update(keyOf(kind, secret), {
      set: { ...CURRENT_FORMAT, ...until(expiresAtMs), userId, generation },
    });
    return secret;
  }
}
