import { InvokeBudget } from '../../../engine/tasks/invoke-budget.ts';
import type { Cloud } from '../cloud.ts';
import type { Hosting } from '../master/hosting.ts';
import type { Lease } from '../room/lease.ts';
import {
  postParcel,
  type Consignment,
  type Delivery,
  type Parcel,
  type SenderReport,
} from './sender.ts';

/** A consignment is back when its slowest post is, and until then none of its players gets another. */
const PARCELS_PER_SENDER = 25;

/** A parcel's texts go in turn. A longer one would hold the others up, and swell the Invoke. */
const MAX_HANDED_TEXTS = 2;

/** How long the master posts by itself once a sender has let it down. */
const DISTRUST_MS = 5000;

/** Lambda ends idle environments after some minutes, so older ones are not counted on. */
const WARM_FOR_MS = 60_000;

export interface Senders {
  /** The most posts that a master makes by itself in one frame. */
  readonly directPosts: number;
  /** Rejects on any failure but a throttle. */
  invoke(consignment: Consignment): Promise<SenderReport | 'throttled'>;
}

interface Surroundings extends Pick<Hosting, 'metrics' | 'background'> {
  readonly cloud: Pick<Cloud, 'clock' | 'poster'>;
}

interface Order {
  readonly parcel: Parcel;
  readonly lease: Pick<Lease, 'isHeld' | 'heldUntilMs'>;
  readonly settle: (delivery: Delivery) => void;
}

/**
 * Gets a master's parcels to their connections. A frame with few is posted from here. One with many
 * is handed to senders, as far as they are warm, within their quota, and in good standing.
 */
export class Courier {
  readonly budget = new InvokeBudget({ invokesPerSecond: 0, concurrentInvokes: 0 });
  readonly #hosting: Surroundings;
  readonly #senders: Senders;
  #gathered: Order[] | undefined;
  #inFlight = 0;
  /** The most Invokes that have been under way at once and come back. */
  #warmCount = 0;
  #isWarming = false;
  #usedAtMs = 0;
  #distrustedUntilMs = 0;

  constructor(hosting: Surroundings, senders: Senders) {
    this.#hosting = hosting;
    this.#senders = senders;
  }

  /** Never rejects. Outside a frame it posts at once. */
  deliver(parcel: Parcel, lease: Order['lease']): Promise<Delivery> {
    return new Promise((settle) => {
      const order = { parcel, lease, settle };
      if (this.#gathered && parcel.texts.length <= MAX_HANDED_TEXTS) this.#gathered.push(order);
      else this.#post(order);
    });
  }

  /** Holds parcels back until `dispatch`, when their number is known. */
  gather(): void {
    this.#gathered ??= [];
  }

  dispatch(): void {
    const orders = this.#gathered ?? [];
    this.#gathered = undefined;
    const nowMs = this.#hosting.cloud.clock.now();
    if (postsIn(orders) > this.#senders.directPosts && nowMs >= this.#distrustedUntilMs)
      this.#fanOut(orders, nowMs);
    else for (const order of orders) this.#post(order);
  }

  #fanOut(orders: readonly Order[], nowMs: number): void {
    if (nowMs > this.#usedAtMs + WARM_FOR_MS) this.#warmCount = 0;
    this.#usedAtMs = nowMs;
    const width = Math.ceil(orders.length / PARCELS_PER_SENDER);
    const size = Math.ceil(orders.length / width);
    for (let first = 0; first < orders.length; first += size) {
      const share = orders.slice(first, first + size);
      const isAllowed = this.budget.available(nowMs) > 0;
      if (isAllowed && this.#inFlight < this.#warmCount) void this.#hand(share, width);
      else {
        if (isAllowed) void this.#warmUp(width);
        for (const order of share) this.#post(order);
      }
    }
  }

  #post({ parcel, lease, settle }: Order): void {
    const { cloud, metrics, background } = this.#hosting;
    metrics.count('PostsByMaster', parcel.texts.length);
    const posting = postParcel(cloud.poster, parcel, () => lease.isHeld);
    void background
      .attempt('post to a player', posting, 'send')
      .then((delivery = 'failed') => settle(delivery));
  }

  async #hand(orders: readonly Order[], width: number): Promise<void> {
    const consignment = orders.map(({ parcel, lease }) => ({
      ...parcel,
      untilMs: lease.heldUntilMs,
    }));
    this.#inFlight++;
    const report = await this.#invoke(consignment, width);
    this.#inFlight--;
    // Only after a throttle is it certain that nothing was posted.
    if (report === 'throttled') return orders.forEach((order) => this.#post(order));
    this.#hosting.metrics.count('PostsBySenders', postsIn(orders));
    orders.forEach(({ settle }, index) => settle(report?.deliveries[index] ?? 'failed'));
  }

  /** Every warm sender is busy, so an empty consignment starts another, and no view waits for that. */
  async #warmUp(width: number): Promise<void> {
    if (this.#isWarming) return;
    this.#isWarming = true;
    const depth = this.#inFlight + 1;
    if (typeof (await this.#invoke([], width)) === 'object')
      this.#warmCount = Math.max(this.#warmCount, depth);
    this.#isWarming = false;
  }

  async #invoke(
    consignment: Consignment,
    width: number,
  ): Promise<SenderReport | 'throttled' | undefined> {
    const { cloud, metrics, background } = this.#hosting;
    this.budget.start();
    const invoking = this.#senders.invoke(consignment);
    const report = await background.attempt('invoke a sender', invoking, 'send');
    this.budget.finish();
    if (report === 'throttled') {
      metrics.count('Throttles', 1);
      this.budget.narrow(width, cloud.clock.now());
      return report;
    }
    if (report?.cause !== undefined) background.report('post through a sender', report.cause);
    if (report === undefined || isUseless(report)) {
      this.#distrustedUntilMs = cloud.clock.now() + DISTRUST_MS;
      this.#warmCount = 0;
    }
    return report;
  }
}

function postsIn(orders: readonly Order[]): number {
  return orders.reduce((sum, { parcel }) => sum + parcel.texts.length, 0);
}

function isUseless({ deliveries }: SenderReport): boolean {
  return deliveries.length > 0 && deliveries.every((delivery) => delivery === 'failed');
}
