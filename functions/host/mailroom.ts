import { LIMITS } from '../../engine/contracts/limits.ts';
import { clientMessageSchema, type ClientMessage } from '../../engine/protocol/client-message.ts';
import { writeNotice, type NoticeCode } from '../../engine/protocol/notice.ts';
import type { Visitor } from '../../engine/room/room-loop.ts';
import { decode } from '../../engine/schema/codec.ts';
import type { Mailbox } from '../store/mailboxes.ts';
import type { Background } from './background.ts';
import type { Cloud } from './cloud.ts';

/** `$disconnect` may never come. A client that has missed its heartbeats is away. */
const SILENCE_MS = 2.5 * LIMITS.heartbeatMs;

/** How long a seat is kept for an absent player while others play on. */
const SEAT_KEPT_MS = 5 * 60_000;

/** How long a seat is kept for a player who has never connected. */
const RESERVATION_MS = 30_000;

/** One slow read must not hold up the frames after it, nor an outage pile reads up. */
const MAX_READS = 3;

interface Line {
  readonly mailbox: Mailbox;
  readonly message: ClientMessage | undefined;
}

/** One room's side of its sockets: reads the mailboxes, knows who is there, and posts to them. */
export class Mailroom {
  readonly #cloud: Cloud;
  readonly #background: Background;
  readonly #roomId: string;
  readonly #codeHash: string | undefined;
  readonly #lines = new Map<number, Line>();
  /** By seat, the last generation whose socket has turned out closed or useless. */
  readonly #deadGenerations = new Map<number, number>();
  #reads = 0;

  constructor(cloud: Cloud, background: Background, roomId: string, codeHash: string | undefined) {
    this.#cloud = cloud;
    this.#background = background;
    this.#roomId = roomId;
    this.#codeHash = codeHash;
  }

  get connectedCount(): number {
    return this.#connected().length;
  }

  /** Starts a read whose result the next frame finds, if it is back by then. */
  poll(): void {
    if (this.#reads < MAX_READS) this.#background.start('read mailboxes', this.read());
  }

  async read(): Promise<void> {
    this.#reads++;
    try {
      const mailboxes = await this.#cloud.store.mailboxes.readAll(this.#roomId);
      for (const mailbox of mailboxes) this.#take(mailbox);
    } finally {
      this.#reads--;
    }
  }

  visitors(): Map<number, Visitor> {
    const visitors = new Map<number, Visitor>();
    for (const [seat, { mailbox, message }] of this.#lines) {
      const { actorId, nickname, generation, stream } = mailbox;
      if (actorId === undefined) continue;
      const isTrusted = mailbox.codeHash === this.#codeHash;
      const isPresent = isTrusted && this.#isConnected(mailbox);
      visitors.set(seat, {
        actorId,
        nickname,
        generation,
        stream,
        message: isTrusted ? message : undefined,
        outlet: isPresent ? (texts) => this.#post(mailbox, texts) : undefined,
      });
    }
    return visitors;
  }

  /** Turns away clients of other code, and frees the seats of players who are long gone. */
  tidy(hasJoined: (mailbox: Mailbox) => boolean): void {
    const { store, clock } = this.#cloud;
    for (const { mailbox } of this.#lines.values()) {
      if (this.#isConnected(mailbox) && mailbox.codeHash !== this.#codeHash) {
        this.#deadGenerations.set(mailbox.seat, mailbox.generation);
        void this.#post(mailbox, [writeNotice('stale-client')]);
      }
      const keptMs = hasJoined(mailbox) ? SEAT_KEPT_MS : RESERVATION_MS;
      if (mailbox.actorId !== undefined && clock.now() > mailbox.heardAtMs + keptMs) {
        this.#background.start('free a seat', store.mailboxes.evict(this.#roomId, mailbox));
      }
    }
  }

  async tellAll(code: NoticeCode): Promise<void> {
    await Promise.all(this.#connected().map((mailbox) => this.#post(mailbox, [writeNotice(code)])));
  }

  #take(mailbox: Mailbox): void {
    const known = this.#lines.get(mailbox.seat)?.mailbox;
    if (known !== undefined && !isNewer(mailbox, known)) return;
    const message = mailbox.message && decode(clientMessageSchema, mailbox.message);
    this.#lines.set(mailbox.seat, { mailbox, message });
  }

  #connected(): Mailbox[] {
    const mailboxes = [...this.#lines.values()].map(({ mailbox }) => mailbox);
    return mailboxes.filter((mailbox) => this.#isConnected(mailbox));
  }

  /** The client must have spoken: a post during `$connect` would get a 410. */
  #isConnected({ seat, generation, connectionId, messageNumber, heardAtMs }: Mailbox): boolean {
    return (
      connectionId !== undefined &&
      messageNumber > 0 &&
      generation > (this.#deadGenerations.get(seat) ?? 0) &&
      this.#cloud.clock.now() < heardAtMs + SILENCE_MS
    );
  }

  async #post(
    { seat, generation, connectionId = '' }: Mailbox,
    texts: readonly string[],
  ): Promise<boolean> {
    for (const text of texts) {
      const posting = this.#cloud.poster.post(connectionId, text);
      const result = await this.#background.attempt('post to a player', posting);
      if (result === 'gone') {
        this.#deadGenerations.set(seat, Math.max(generation, this.#deadGenerations.get(seat) ?? 0));
      }
      if (result !== 'sent') return false;
    }
    return true;
  }
}

/** Reads overlap, so an older one can come back after a newer. */
function isNewer(read: Mailbox, known: Mailbox): boolean {
  if (read.generation !== known.generation) return read.generation > known.generation;
  if (read.messageNumber !== known.messageNumber) return read.messageNumber > known.messageNumber;
  return read.connectionId === undefined && known.connectionId !== undefined;
}
