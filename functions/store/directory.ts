import * as v from 'valibot';
import { CURRENT_FORMAT, DAY_MS, IS_NEW, itemReader, sweptAfter } from './item.ts';
import { when, type Item, type Key, type Table } from './table.ts';

/** The master of a room that has not been given one yet. */
export const NO_MASTER = 0;

const readListing = itemReader('listing', {
  roomId: v.string(),
  seatCount: v.number(),
  /** Who runs the room, or is meant to. Only a hint: the lease is the truth. */
  masterId: v.number(),
  /** Also names this version of the listing, so that a late removal cannot take a newer one. */
  listedAtMs: v.number(),
  /** Set once that master is ready to take the room from its present one. */
  readyAtMs: v.optional(v.number()),
});

const readMaster = itemReader('master', {
  masterId: v.number(),
  aliveUntilMs: v.number(),
  /** How many rooms it is willing to host. */
  roomLimit: v.number(),
});

export type Listing = ReturnType<typeof readListing>;
export type MasterEntry = ReturnType<typeof readMaster>;

export interface Running {
  readonly listings: Listing[];
  readonly masters: MasterEntry[];
}

const PARTITION = 'running';
const listingKey = (roomId: string): Key => ({ partition: PARTITION, sort: `room#${roomId}` });
const masterKey = (id: number): Key => ({ partition: PARTITION, sort: `master#${id}` });

/** The one place that lists running rooms and their masters. */
export class Directory {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async read(): Promise<Running> {
    const items = await this.#table.query(PARTITION);
    return {
      listings: items.filter((item) => 'roomId' in item).map(readListing),
      masters: items.filter((item) => 'aliveUntilMs' in item).map(readMaster),
    };
  }

  async list(listing: Omit<Listing, 'readyAtMs'>): Promise<void> {
    const { roomId, seatCount, masterId, listedAtMs } = listing;
    await this.#table.update(listingKey(roomId), {
      set: { ...CURRENT_FORMAT, roomId, seatCount, masterId, listedAtMs },
      remove: ['readyAtMs'],
    });
  }

  async markReady({ roomId, listedAtMs }: Listing, nowMs: number): Promise<void> {
    await this.#table.update(listingKey(roomId), {
      set: { readyAtMs: nowMs },
      only: when.equal('listedAtMs', listedAtMs),
    });
  }

  async unlist({ roomId, listedAtMs }: Listing): Promise<void> {
    await this.#table.delete(listingKey(roomId), when.equal('listedAtMs', listedAtMs));
  }

  /** Takes an id for a master that is about to be started. False if someone else just has. */
  async enrol(master: MasterEntry): Promise<boolean> {
    const change = { set: this.#itemOf(master), only: IS_NEW };
    return (await this.#table.update(masterKey(master.masterId), change)) !== undefined;
  }

  async heartbeat(master: MasterEntry): Promise<void> {
    await this.#table.update(masterKey(master.masterId), { set: this.#itemOf(master) });
  }

  /** Removes a master's entry, unless it has been renewed since. */
  async strike({ masterId, aliveUntilMs }: MasterEntry): Promise<void> {
    await this.#table.delete(masterKey(masterId), when.equal('aliveUntilMs', aliveUntilMs));
  }

  #itemOf(master: MasterEntry): Item {
    return { ...CURRENT_FORMAT, ...sweptAfter(master.aliveUntilMs + DAY_MS), ...master };
  }
}
