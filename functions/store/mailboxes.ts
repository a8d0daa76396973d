import * as v from 'valibot';
import { isSpectator, LIMITS } from '../../engine/contracts/limits.ts';
import type { SeatRequest } from '../../engine/game/life-cycle.ts';
import { isNoticeCode, type NoticeCode } from '../../engine/protocol/notice.ts';
import type { ReleaseStamp } from './directory.ts';
import { CURRENT_FORMAT, DAY_MS, itemReader, sweptAfter } from './item.ts';
import { readRecall, type Recall } from './recall.ts';
import { ROOM_RETENTION_MS } from './rooms.ts';
import { when, type Change, type Condition, type Item, type Key, type Table } from './table.ts';
import { readTuning, type Tuning, type TuningChange } from './tuning.ts';

/** Longer than the gap between heartbeats, so a connection speaks in every window. */
export const COUNT_WINDOW_MS = 6000;

/** `$disconnect` may never come. A client that has missed its heartbeats is away. */
const SILENCE_MS = 2.5 * LIMITS.heartbeatMs;

const COUNTS = ['evenCount', 'oddCount'] as const;

const DISMISSAL = ['dismissal', 'dismissedActorId'];
const HOLDER = ['actorId', 'nickname', 'userId', 'address', 'request'];
const LINE = ['connectionId', 'stream', 'attempt', 'message'];

const readMailbox = itemReader('mailbox', {
  seat: v.number(),
  /** Rises whenever the seat's holder or connection changes. */
  generation: v.number(),
  /** Missing while the seat is free. */
  actorId: v.optional(v.string()),
  nickname: v.optional(v.string(), ''),
  stream: v.optional(v.string(), ''),
  codeHash: v.optional(v.string(), ''),
  userId: v.optional(v.string(), ''),
  address: v.optional(v.string(), ''),
  /** Of the gateway that admitted the connection. */
  release: v.optional(v.string(), ''),
  releaseAtMs: v.optional(v.number(), 0),
  /** Missing once the socket has closed. */
  connectionId: v.optional(v.string()),
  messageNumber: v.number(),
  message: v.optional(v.instance(Uint8Array)),
  heardAtMs: v.number(),
  seatedAtMs: v.optional(v.number(), 0),
  /** What the holder last asked of the life cycle, and how often the seat has asked. */
  request: v.optional(v.picklist(['start', 'stop'])),
  requestCount: v.optional(v.number(), 0),
  /** Why `dismissedActorId` was sent away, for when the notice itself does not reach them. */
  dismissal: v.optional(v.custom<NoticeCode>(isNoticeCode)),
  dismissedActorId: v.optional(v.string()),
});

const readHalt = itemReader('halt', { haltedAtMs: v.number() });

export type Mailbox = ReturnType<typeof readMailbox>;

/** All that a master reads each frame. */
export interface Mail {
  readonly mailboxes: Mailbox[];
  /** The platform has ordered the room to stop. */
  readonly isHalted: boolean;
  readonly tuning: Tuning | undefined;
  readonly recalls: Recall[];
}

/** The client must have spoken: a post during `$connect` would get a 410. */
export function isPresent(mailbox: Mailbox, nowMs: number): boolean {
  const { connectionId, messageNumber, heardAtMs } = mailbox;
  return connectionId !== undefined && messageNumber > 0 && nowMs < heardAtMs + SILENCE_MS;
}

/** Reads overlap, so an older one can come back after a newer. */
export function isNewer(read: Partial<Mailbox> | Item, known: Mailbox | undefined): boolean {
  if (known === undefined) return true;
  const { generation, messageNumber, requestCount = 0, connectionId } = read;
  if (generation !== known.generation) return Number(generation) > known.generation;
  if (messageNumber !== known.messageNumber) return Number(messageNumber) > known.messageNumber;
  if (requestCount !== known.requestCount) return Number(requestCount) > known.requestCount;
  return connectionId === undefined && known.connectionId !== undefined;
}

/** The seats that players hold, the longest held first. That one is the owner's. */
export function playersOf(mailboxes: readonly Mailbox[]): Mailbox[] {
  return mailboxes
    .filter(({ actorId, seat }) => actorId !== undefined && !isSpectator(seat))
    .sort((first, second) => first.seatedAtMs - second.seatedAtMs || first.seat - second.seat);
}

export interface SeatAddress {
  readonly roomId: string;
  readonly seat: number;
}

export interface Arrival extends ReleaseStamp {
  readonly actorId: string;
  readonly userId: string;
  readonly address: string;
  readonly connectionId: string;
  readonly stream: string;
  readonly attempt: number;
  /** When its ticket was issued. */
  readonly ticketAtMs: number;
  readonly isResuming: boolean;
  readonly codeHash: string;
}

// Apart from the room's partition, so that reading them each frame never reads the checkpoint.
const partitionOf = (roomId: string): string => `mail#${roomId}`;
const keyOf = ({ roomId, seat }: SeatAddress): Key => ({
  partition: partitionOf(roomId),
  sort: `seat#${seat}`,
});
const recallKey = (roomId: string, { actorId }: Recall): Key => ({
  partition: partitionOf(roomId),
  sort: `recall#${actorId}`,
});

/** One item a seat: who holds it, their connection, and their newest message. */
export class Mailboxes {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async readAll(roomId: string): Promise<Mailbox[]> {
    return (await this.readMail(roomId)).mailboxes;
  }

  /** Leaves out, unchecked, each mailbox that is no newer than what `known` then has for its seat. */
  async readMail(roomId: string, known?: (seat: number) => Mailbox | undefined): Promise<Mail> {
    const items = await this.#table.query(partitionOf(roomId));
    return {
      mailboxes: items
        .filter((item) => 'seat' in item)
        .filter((item) => isNewer(item, known?.(Number(item['seat']))))
        .map(readMailbox),
      isHalted: items.filter((item) => 'haltedAtMs' in item).map(readHalt).length > 0,
      tuning: items.filter((item) => 'tuningRevision' in item).map(readTuning)[0],
      recalls: items.filter((item) => 'recalledAtMs' in item).map(readRecall),
    };
  }

  async halt(roomId: string, nowMs: number): Promise<void> {
    await this.#table.update(
      { partition: partitionOf(roomId), sort: 'halt' },
      { set: { ...CURRENT_FORMAT, ...sweptAfter(nowMs + ROOM_RETENTION_MS), haltedAtMs: nowMs } },
    );
  }

  async recall(roomId: string, recall: Recall): Promise<void> {
    await this.#table.update(recallKey(roomId, recall), {
      set: { ...CURRENT_FORMAT, ...sweptAfter(recall.recalledAtMs + DAY_MS), ...recall },
    });
  }

  /** Leaves one that has been repeated since. */
  async dropRecall(roomId: string, recall: Recall): Promise<void> {
    const isSame = when.equal('recalledAtMs', recall.recalledAtMs);
    await this.#table.delete(recallKey(roomId, recall), isSame);
  }

  async tune(roomId: string, change: TuningChange, nowMs: number): Promise<void> {
    const settings = Object.entries(change);
    const set = Object.fromEntries(
      settings.flatMap(([name, value]) =>
        value === undefined || value === null ? [] : [[name, value]],
      ),
    );
    await this.#table.update(
      { partition: partitionOf(roomId), sort: 'tuning' },
      {
        set: { ...CURRENT_FORMAT, ...sweptAfter(nowMs + ROOM_RETENTION_MS), ...set },
        remove: settings.filter(([, value]) => value === null).map(([name]) => name),
        add: { tuningRevision: 1 },
      },
    );
  }

  async read(address: SeatAddress): Promise<Mailbox | undefined> {
    const item = await this.#table.get(keyOf(address));
    return item && readMailbox(item);
  }

  /** Gives a free seat to an actor. Of two who race for it, one gets false. */
  async reserve(
    address: SeatAddress,
    { actorId, nickname, userId = '' }: { actorId: string; nickname: string; userId?: string },
    nowMs: number,
  ): Promise<boolean> {
    const item = await this.#table.update(keyOf(address), {
      set: {
        ...CURRENT_FORMAT,
        ...heardAt(nowMs),
        seat: address.seat,
        actorId,
        nickname,
        userId,
        seatedAtMs: nowMs,
        messageNumber: 0,
      },
      add: { generation: 1 },
      only: when.missing('actorId'),
    });
    return item !== undefined;
  }

  /** Makes a connection the seat's current one. Returns the mailbox as it was, if that worked. */
  async connect(
    address: SeatAddress,
    arrival: Arrival,
    nowMs: number,
  ): Promise<Mailbox | undefined> {
    const { actorId, isResuming, ...line } = arrival;
    const { stream, attempt, ticketAtMs } = line;
    const isLaterSocket = when.all(when.equal('stream', stream), when.below('attempt', attempt));
    // After a reload the old page's handshake can land last, but its ticket is the older one.
    const isLaterPage = when.all(
      when.unequal('stream', stream),
      when.below('ticketAtMs', ticketAtMs + 1),
    );
    const isNewPage = when.any(when.missing('stream'), isLaterPage);
    const item = await this.#table.update(keyOf(address), {
      set: { ...heardAt(nowMs), ...line, messageNumber: 0 },
      add: { generation: 1 },
      remove: ['message', ...DISMISSAL, ...COUNTS],
      only: when.all(
        when.equal('actorId', actorId),
        isResuming ? isLaterSocket : when.any(isLaterSocket, isNewPage),
      ),
      returns: 'before',
    });
    return item && readMailbox(item);
  }

  /**
   * Files a message, and returns how many the connection has sent lately. `undefined` if a later
   * message is there already, or the connection is not the seat's any more.
   */
  file(
    address: SeatAddress,
    connectionId: string,
    { number, bytes }: { number: number; bytes: Uint8Array },
    nowMs: number,
  ): Promise<number | undefined> {
    return this.#counted(address, nowMs, {
      set: { ...heardAt(nowMs), messageNumber: number, message: bytes },
      only: when.all(when.equal('connectionId', connectionId), when.below('messageNumber', number)),
    });
  }

  /** Counts a message that is not filed. `undefined` if the connection is not the seat's. */
  discard(address: SeatAddress, connectionId: string, nowMs: number): Promise<number | undefined> {
    return this.#counted(address, nowMs, { only: when.equal('connectionId', connectionId) });
  }

  /** Harms nothing if the seat has a newer connection by now. */
  async disconnect(address: SeatAddress, connectionId: string): Promise<void> {
    await this.#table.update(keyOf(address), {
      remove: ['connectionId'],
      only: when.equal('connectionId', connectionId),
    });
  }

  /** Frees the seat at its player's word. False if the connection is not the seat's any more. */
  leave(address: SeatAddress, connectionId: string): Promise<boolean> {
    return this.#vacate(address, when.equal('connectionId', connectionId));
  }

  /** Frees an actor's seat. Returns the mailbox as it was, if the seat was still theirs. */
  async remove(
    address: SeatAddress,
    actorId: string,
    dismissal: NoticeCode,
  ): Promise<Mailbox | undefined> {
    const item = await this.#table.update(keyOf(address), {
      set: { dismissal, dismissedActorId: actorId },
      add: { generation: 1 },
      remove: [...HOLDER, ...LINE],
      only: when.equal('actorId', actorId),
      returns: 'before',
    });
    return item && readMailbox(item);
  }

  /** Ends a connection that cannot be posted to, and leaves it the reason. The seat is kept. */
  async dismiss(roomId: string, mailbox: Mailbox, dismissal: NoticeCode): Promise<void> {
    const { seat, generation, actorId = '' } = mailbox;
    await this.#table.update(keyOf({ roomId, seat }), {
      set: { dismissal, dismissedActorId: actorId },
      remove: ['connectionId'],
      only: when.equal('generation', generation),
    });
  }

  async ask(address: SeatAddress, actorId: string, request: SeatRequest): Promise<void> {
    await this.#table.update(keyOf(address), {
      set: { request },
      add: { requestCount: 1 },
      only: when.equal('actorId', actorId),
    });
  }

  /** Frees the seat of an absent player, unless they have been heard from since `mailbox`. */
  async evict(roomId: string, { seat, generation, heardAtMs }: Mailbox): Promise<void> {
    await this.#vacate(
      { roomId, seat },
      when.all(when.equal('generation', generation), when.equal('heardAtMs', heardAtMs)),
    );
  }

  /** Two counts take turns, and each write clears the idle one: counting costs no extra call. */
  async #counted(address: SeatAddress, nowMs: number, change: Change): Promise<number | undefined> {
    const isEven = Math.floor(nowMs / COUNT_WINDOW_MS) % 2 === 0;
    const [current, idle] = isEven ? COUNTS : [COUNTS[1], COUNTS[0]];
    const counting = {
      ...change,
      add: { [current]: 1 },
      remove: [idle],
      returns: 'after',
    } as const;
    const item = await this.#table.update(keyOf(address), counting);
    return item && Number(item[current]);
  }

  async #vacate(address: SeatAddress, only: Condition): Promise<boolean> {
    const item = await this.#table.update(keyOf(address), {
      add: { generation: 1 },
      remove: [...HOLDER, ...LINE, ...DISMISSAL],
      only,
    });
    return item !== undefined;
  }
}

function heardAt(nowMs: number): Record<string, number> {
  return { heardAtMs: Math.round(nowMs), ...sweptAfter(nowMs + ROOM_RETENTION_MS) };
}
