import * as v from 'valibot';
import { CURRENT_FORMAT, DAY_MS, IS_NEW, itemReader, sweptAfter } from './item.ts';
import { hashOf, newId, newSecret } from './secrets.ts';
import type { Key, Table } from './table.ts';

const SESSION_LIFE_MS = 90 * DAY_MS;

const readUser = itemReader('user', { userId: v.string(), createdAtMs: v.number() });

const readSession = itemReader('session', { userId: v.string(), expiresAtMs: v.number() });

const readActor = itemReader('actor', {
  actorId: v.string(),
  nickname: v.string(),
  /** Where it last took a seat. */
  roomId: v.optional(v.string()),
});

const readResult = itemReader('result', {
  roomId: v.string(),
  score: v.number(),
  keptAtMs: v.number(),
});

export type User = ReturnType<typeof readUser>;

/** The score with which an actor left a room. */
export type Result = ReturnType<typeof readResult>;

/** A user's profile in one game. */
export type Actor = ReturnType<typeof readActor>;

const userKey = (userId: string): Key => ({ partition: `user#${userId}`, sort: 'user' });
const sessionKey = (token: string): Key => ({
  partition: `session#${hashOf(token)}`,
  sort: 'session',
});
const actorKey = (userId: string, game: string): Key => ({
  partition: `user#${userId}`,
  sort: `actor#${game}`,
});

export function actorIdOf(userId: string, game: string): string {
  return `${game}:${userId}`;
}

/** Users, their sessions, their actors, and the actors' results. */
export class Users {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async createGuest(nowMs: number): Promise<{ token: string; userId: string }> {
    const userId = newId();
    const token = newSecret();
    const expiresAtMs = nowMs + SESSION_LIFE_MS;
    await this.#table.update(userKey(userId), {
      set: { ...CURRENT_FORMAT, userId, createdAtMs: nowMs },
    });
    await this.#table.update(sessionKey(token), {
      set: { ...CURRENT_FORMAT, ...sweptAfter(expiresAtMs), userId, expiresAtMs },
    });
    return { token, userId };
  }

  async user(userId: string): Promise<User | undefined> {
    const item = await this.#table.get(userKey(userId));
    return item && readUser(item);
  }

  async userOfSession(token: string, nowMs: number): Promise<string | undefined> {
    const item = await this.#table.get(sessionKey(token));
    const session = item && readSession(item);
    return session && session.expiresAtMs > nowMs ? session.userId : undefined;
  }

  /** The user's actor in a game, which is made on first use. */
  async actor(userId: string, game: string): Promise<Actor> {
    const item = await this.#table.get(actorKey(userId, game));
    if (item !== undefined) return readActor(item);
    const actor = { actorId: actorIdOf(userId, game), nickname: `Guest ${userId.slice(0, 4)}` };
    await this.#table.update(actorKey(userId, game), {
      set: { ...CURRENT_FORMAT, ...actor },
      only: IS_NEW,
    });
    return actor;
  }

  async rememberRoom(userId: string, game: string, roomId: string): Promise<void> {
    await this.#table.update(actorKey(userId, game), { set: { roomId } });
  }

  async results(actorId: string): Promise<Result[]> {
    return (await this.#table.query(`actor#${actorId}`)).map(readResult);
  }

  /** Safe to repeat: the room and the effect name the item, and the first write stands. */
  async keepResult(
    roomId: string,
    { number, actorId, score }: { number: number; actorId: string; score: number },
    nowMs: number,
  ): Promise<void> {
    await this.#table.update(
      { partition: `actor#${actorId}`, sort: `result#${roomId}#${number}` },
      { set: { ...CURRENT_FORMAT, roomId, score, keptAtMs: nowMs }, only: IS_NEW },
    );
  }
}
