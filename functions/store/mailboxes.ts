import * as v from 'valibot';
import { CURRENT_FORMAT, itemReader, sweptAfter } from './item.ts';
import { ROOM_RETENTION_MS } from './rooms.ts';
import { when, type Condition, type Key, type Table } from './table.ts';

const readMailbox = itemReader('mailbox', {
  seat: v.number(),
  /** Rises whenever the seat's holder or connection changes. */
  generation: v.number(),
  /** Missing while the seat is free. */
  actorId: v.optional(v.string()),
  nickname: v.optional(v.string(), ''),
  stream: v.optional(v.string(), ''),
  codeHash: v.optional(v.string(), ''),
  /** Missing once the socket has closed. */
  connectionId: v.optional(v.string()),
  messageNumber: v.number(),
  message: v.optional(v.instance(Uint8Array)),
  heardAtMs: v.number(),
});

export type Mailbox = ReturnType<typeof readMailbox>;

export interface SeatAddress {
  readonly roomId: string;
  readonly seat: number;
}

export interface Arrival {
  readonly actorId: string;
  readonly connectionId: string;
  readonly stream: string;
  readonly attempt: number;
  readonly isResuming: boolean;
  readonly codeHash: string;
}

// Apart from the room's partition, so that reading them each frame never reads the checkpoint.
const partitionOf = (roomId: string): string => `mail#${roomId}`;
const keyOf = ({ roomId, seat }: SeatAddress): Key => ({
  partition: partitionOf(roomId),
  sort: `seat#${seat}`,
});

/** One item a seat: who holds it, their connection, and their newest message. */
export class Mailboxes {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async readAll(roomId: string): Promise<Mailbox[]> {
    return (await this.#table.query(partitionOf(roomId))).map(readMailbox);
  }

  async read(address: SeatAddress): Promise<Mailbox | undefined> {
    const item = await this.#table.get(keyOf(address));
    return item && readMailbox(item);
  }

  /** Gives a free seat to an actor. Of two who race for it, one gets false. */
  async reserve(
    address: SeatAddress,
    { actorId, nickname }: { actorId: string; nickname: string },
    nowMs: number,
  ): Promise<boolean> {
    const item = await this.#table.update(keyOf(address), {
      set: {
        ...CURRENT_FORMAT,
        ...heardAt(nowMs),
        seat: address.seat,
        actorId,
        nickname,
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
    const { actorId, connectionId, stream, attempt, isResuming, codeHash } = arrival;
    const isLaterSocket = when.all(when.equal('stream', stream), when.below('attempt', attempt));
    const isNewPage = when.any(when.missing('stream'), when.unequal('stream', stream));
    const item = await this.#table.update(keyOf(address), {
      set: { ...heardAt(nowMs), connectionId, stream, attempt, codeHash, messageNumber: 0 },
      add: { generation: 1 },
      remove: ['message'],
      only: when.all(
        when.equal('actorId', actorId),
        isResuming ? isLaterSocket : when.any(isLaterSocket, isNewPage),
      ),
      returns: 'before',
    });
    return item && readMailbox(item);
  }

  /** False if a later message is there already, or the connection is not the seat's any more. */
  async file(
    address: SeatAddress,
    connectionId: string,
    { number, bytes }: { number: number; bytes: Uint8Array },
    nowMs: number,
  ): Promise<boolean> {
    const item = await this.#table.update(keyOf(address), {
      set: { ...heardAt(nowMs), messageNumber: number, message: bytes },
      only: when.all(when.equal('connectionId', connectionId), when.below('messageNumber', number)),
    });
    return item !== undefined;
  }

  /** Harms nothing if the seat has a newer connection by now. */
  async disconnect(address: SeatAddress, connectionId: string): Promise<void> {
    await this.#table.update(keyOf(address), {
      remove: ['connectionId'],
      only: when.equal('connectionId', connectionId),
    });
  }

  /** Frees the seat at its player's word. */
  async leave(address: SeatAddress, connectionId: string): Promise<void> {
    await this.#vacate(address, when.equal('connectionId', connectionId));
  }

  /** Frees the seat of an absent player, unless they have been heard from since `mailbox`. */
  async evict(roomId: string, { seat, generation, heardAtMs }: Mailbox): Promise<void> {
    await this.#vacate(
      { roomId, seat },
      when.all(when.equal('generation', generation), when.equal('heardAtMs', heardAtMs)),
    );
  }

  async #vacate(address: SeatAddress, only: Condition): Promise<void> {
    await this.#table.update(keyOf(address), {
      add: { generation: 1 },
      remove: ['actorId', 'nickname', 'connectionId', 'stream', 'attempt', 'message'],
      only,
    });
  }
}

function heardAt(nowMs: number): Record<string, number> {
  return { heardAtMs: Math.round(nowMs), ...sweptAfter(nowMs + ROOM_RETENTION_MS) };
}
