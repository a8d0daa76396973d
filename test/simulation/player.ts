import { ApiError } from '../../functions/services/http/api-error.ts';
import type { Observer } from './observer.ts';
import { mishapsOf } from './storm.ts';
import type { Page, World } from './world.ts';

/** The endings that an honest player can meet in a run. */
const FAIR_ENDINGS = ['finished', 'room-closed', 'left', 'replaced', 'seat-lost', 'stale-client'];

/** A page, with the notes that it sent. */
export interface Visit {
  readonly page: Page;
  readonly number: number;
  sent: number;
}

/** Someone who plays, reloads, opens a second tab, loses the network, and leaves. */
export class Player {
  readonly #world: World;
  readonly #observer: Observer;
  readonly #roomId: string;
  readonly #userId: string;
  /** Shared by all players of the run. */
  readonly #visits: Visit[];
  #visit: Visit | undefined;
  isActive = true;

  constructor(world: World, observer: Observer, visits: Visit[], roomId: string, userId: string) {
    this.#world = world;
    this.#observer = observer;
    this.#visits = visits;
    this.#roomId = roomId;
    this.#userId = userId;
    world.clock.after(world.weather.upTo(1500), () => void this.#open().then(() => this.#play()));
  }

  get page() {
    return this.#visit?.page;
  }

  misbehave() {
    this.#world.random.pick(mishapsOf(this.#world, this.page, () => void this.#open()))();
  }

  async #open() {
    if (!this.isActive) return;
    const page = await this.#world.openPage(this.#roomId, this.#userId).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === 'room-closed')) throw error;
    });
    if (!page) return;
    this.#visit = { page, number: this.#visits.length, sent: 0 };
    this.#visits.push(this.#visit);
    this.#observer.watchPage(page);
    page.match.on('status', (status) => {
      if (status.name !== 'ended') return;
      if (!FAIR_ENDINGS.includes(status.code))
        this.#observer.violations.add(`A player was sent away: ${status.code}.`);
      if (status.code === 'stale-client' && page === this.page) void this.#open();
    });
  }

  #play() {
    const visit = this.#visit;
    visit?.page.process.after(0, () => {
      const isSent = visit.page.match.send('note', { page: visit.number, serial: visit.sent + 1 });
      if (isSent) visit.sent++;
    });
    if (this.isActive) this.#world.clock.after(this.#world.weather.upTo(700), () => this.#play());
  }
}
