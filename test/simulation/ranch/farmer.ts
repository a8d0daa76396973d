import { ApiError } from '../../../functions/services/http/api-error.ts';
import { potter } from '../../../games/ranch/rules/script.ts';
import { sceneOf } from '../../support/ranch.ts';
import { mishapsOf } from '../storm.ts';
import type { Page, World } from '../world.ts';
import type { Witness } from './witness.ts';

/** What every farmer of a run shares. */
export interface County {
  readonly world: World;
  readonly witness: Witness;
  readonly pages: Page[];
  /** The room that is open under each name. One that closes is followed by another. */
  readonly rooms: Map<string, string>;
}

/** Most go to one market, so that they meet. The other is for a second device to be in. */
const PLACES = ['market', 'market', 'market', 'market', 'market', 'fair', 'farm', 'farm'];

/** Someone who tends, trades and fights on any number of devices. Every open page keeps playing. */
export class Farmer {
  readonly userId: string;
  readonly #county: County;
  #place = 'market';
  #page: Page | undefined;
  isActive = true;

  constructor(county: County, userId: string) {
    this.#county = county;
    this.userId = userId;
    county.world.clock.after(county.world.weather.upTo(1000), () => void this.open());
  }

  misbehave() {
    const { world } = this.#county;
    if (world.random.chance(0.5)) this.#place = world.random.pick(PLACES);
    world.random.pick(mishapsOf(world, this.#page, () => this.isActive && void this.open()))();
  }

  /** The first device plays on, for as long as it may. */
  openSecondDevice() {
    void this.open(this.#county.world.random.pick(['farm', 'fair', 'market']));
  }

  async open(place = this.#place): Promise<Page> {
    const { world, witness, pages } = this.#county;
    const page = await world.openPage(await this.#roomAt(place), this.userId).catch((error) => {
      if (!(error instanceof ApiError && error.code === 'room-closed')) throw error;
    });
    if (!page) return this.open(place);
    this.#page = page;
    pages.push(page);
    const send = witness.watch(page);
    page.match.on('status', ({ name }) => {
      if (name === 'ended' && page === this.#page) this.#comeBack(page);
    });
    this.#play(page, send);
    return page;
  }

  #comeBack(page: Page) {
    const { clock, weather } = this.#county.world;
    clock.after(weather.upTo(2500), () => {
      if (this.isActive && page === this.#page) void this.open((this.#place = 'market'));
    });
  }

  /** With ids of its own making, since a random one would not follow from the seed. */
  async #roomAt(place: string) {
    const { world, rooms } = this.#county;
    const name = place === 'market' || place === 'fair' ? place : `${place}-${this.userId}`;
    const known = rooms.get(name);
    if (known && !(await world.store.rooms.get(known))?.outcome) return known;
    const roomId = `${name}-${world.table.scan('room#').length}`;
    rooms.set(name, roomId);
    await world.createRoom(roomId, { place: name === place ? 'market' : 'farm' });
    return roomId;
  }

  #play(page: Page, send: (name: string, args: unknown) => void) {
    const { weather, random } = this.#county.world;
    page.process.after(weather.upTo(600), () => {
      if (!this.isActive || page.match.status.name === 'ended') return;
      const scene = sceneOf(page);
      const command = scene && potter(scene, random);
      if (command) send(command.name, command.args);
      this.#play(page, send);
    });
  }
}
