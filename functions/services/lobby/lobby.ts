import { randomInt } from 'node:crypto';
import type { Clock } from '../../../engine/clock.ts';
import type { RoomStatus, SeatGrant } from '../../../engine/contracts/api/lobby.ts';
import type { UsageLimits } from '../../../engine/contracts/usage-limits.ts';
import {
  checkForPlayers,
  chooseSettings,
  type GameBuild,
  type RoomSettings,
} from '../../../engine/game/build.ts';
import { OptionError, type OptionTexts } from '../../../engine/game/options.ts';
import { settingsName } from '../../store/quick-rooms.ts';
import type { StoredRoom } from '../../store/rooms.ts';
import { newId } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import { actorIdOf, type Actor } from '../../store/users.ts';
import { ApiError } from '../http/api-error.ts';
import { statusOf } from './room-status.ts';

/** Each lost race means that someone else got a seat, so a crowd needs a few rounds at most. */
const MAX_ROUNDS = 32;

export interface LobbySetup {
  readonly store: Store;
  readonly clock: Clock;
  readonly builds: readonly GameBuild[];
  readonly limits: UsageLimits;
}

/** Gets players into seats. */
export class Lobby {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #builds: readonly GameBuild[];
  readonly #limits: UsageLimits;

  constructor({ store, clock, builds, limits }: LobbySetup) {
    this.#limits = limits;
    this.#store = store;
    this.#clock = clock;
    this.#builds = builds;
  }

  /** The seat that the player still has, or else one beside others who asked for the same. */
  async quickPlay(userId: string, game: string, asked: OptionTexts): Promise<SeatGrant> {
    const build = this.#buildOf(game);
    const settings = settingsFor(build, asked, this.#limits);
    const actor = await this.#store.users.actor(userId, game);
    const kept = await this.#keptSeat(actor, settings);
    if (kept !== undefined) return kept;
    const grant = await this.#newSeat(actor, settings, build.rules.players.max);
    await this.#store.users.rememberRoom(userId, game, grant.roomId);
    return grant;
  }

  /** A room that quick play sends nobody to. Whoever is given its id can join. */
  async createRoom(userId: string, game: string, asked: OptionTexts): Promise<SeatGrant> {
    const build = this.#buildOf(game);
    return this.join(
      userId,
      await this.#create(settingsFor(build, asked, this.#limits), build.rules.players.max),
    );
  }

  async join(userId: string, roomId: string): Promise<SeatGrant> {
    const room = await this.#roomOf(roomId);
    if (room.outcome) throw new ApiError(410, 'room-closed', 'This match is over.');
    const seat = await this.#reserve(await this.#store.users.actor(userId, room.game), room);
    if (seat === undefined)
      throw new ApiError(409, 'room-full', 'Every seat in this room is taken.');
    return { roomId, seat, game: room.game, map: room.map, options: room.options };
  }

  async issueTicket(userId: string, roomId: string, address: string): Promise<string> {
    const { seat, actorId } = await this.#seatHeld(userId, roomId);
    const pass = { roomId, seat, actorId, userId, address };
    return this.#store.connections.issueTicket(pass, this.#clock.now());
  }

  async status(userId: string, roomId: string): Promise<RoomStatus> {
    return statusOf((await this.#seatHeld(userId, roomId)).room, this.#clock.now());
  }

  async #seatHeld(
    userId: string,
    roomId: string,
  ): Promise<{ room: StoredRoom; seat: number; actorId: string }> {
    const room = await this.#roomOf(roomId);
    const actorId = actorIdOf(userId, room.game);
    const seat = await this.#seatOf(actorId, roomId);
    if (seat === undefined) {
      throw new ApiError(403, 'seat-lost', 'You have no seat in this room. Ask for quick play.');
    }
    return { room, seat, actorId };
  }

  async #roomOf(roomId: string): Promise<StoredRoom> {
    const room = await this.#store.rooms.get(roomId);
    if (room === undefined) throw new ApiError(404, 'no-such-room', 'There is no such room.');
    return room;
  }

  async #create(settings: RoomSettings, seatCount: number): Promise<string> {
    const room = { ...settings, id: newId(), seed: randomInt(2 ** 32), seatCount };
    await this.#store.rooms.create(room, this.#clock.now());
    return room.id;
  }

  #buildOf(game: string): GameBuild {
    const build = this.#builds.find(({ rules }) => rules.id === game);
    if (build !== undefined) return build;
    const ids = this.#builds.map(({ rules }) => rules.id).join(', ');
    throw new ApiError(404, 'no-such-game', `There is no game "${game}". The games are: ${ids}.`);
  }

  async #keptSeat(
    { actorId, roomId }: Actor,
    settings: RoomSettings,
  ): Promise<SeatGrant | undefined> {
    if (roomId === undefined) return undefined;
    const room = await this.#store.rooms.get(roomId);
    if (!room || room.outcome || settingsName(room) !== settingsName(settings)) return undefined;
    const seat = await this.#seatOf(actorId, roomId);
    return seat === undefined ? undefined : { ...settings, roomId, seat };
  }

  async #newSeat(actor: Actor, settings: RoomSettings, seatCount: number): Promise<SeatGrant> {
    const { quickRooms, rooms } = this.#store;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const previous = await quickRooms.current(settings);
      const room = previous === undefined ? undefined : await rooms.get(previous);
      const seat = room && this.#isInviting(room) ? await this.#reserve(actor, room) : undefined;
      if (room && seat !== undefined) return { ...settings, roomId: room.id, seat };
      const next = await this.#create(settings, seatCount);
      await quickRooms.replace(settings, { previous, next }, this.#clock.now());
    }
    throw new ApiError(503, 'busy', 'Too many players are joining at once. Try again.');
  }

  /** Nobody is sent into a match that is over, or that all of its players have walked away from. */
  #isInviting({ outcome, epoch, leaseUntilMs, wakeUntilMs }: StoredRoom): boolean {
    return !outcome && (epoch === 0 || Math.max(leaseUntilMs, wakeUntilMs) > this.#clock.now());
  }

  /** Everyone tries the lowest free seat, so an actor who asks twice at once meets itself there. */
  async #reserve(actor: Actor, { id: roomId, seatCount }: StoredRoom): Promise<number | undefined> {
    const { mailboxes } = this.#store;
    for (let tries = 0; tries <= seatCount; tries++) {
      const taken = (await mailboxes.readAll(roomId)).filter(
        ({ actorId }) => actorId !== undefined,
      );
      const own = taken.find(({ actorId }) => actorId === actor.actorId);
      if (own !== undefined) return own.seat;
      let seat = 0;
      while (taken.some((mailbox) => mailbox.seat === seat)) seat++;
      if (seat >= seatCount) break;
      if (await mailboxes.reserve({ roomId, seat }, actor, this.#clock.now())) return seat;
    }
    return undefined;
  }

  async #seatOf(actorId: string, roomId: string): Promise<number | undefined> {
    const mailboxes = await this.#store.mailboxes.readAll(roomId);
    return mailboxes.find((mailbox) => mailbox.actorId === actorId)?.seat;
  }
}

function settingsFor(build: GameBuild, asked: OptionTexts, limits: UsageLimits): RoomSettings {
  try {
    const settings = chooseSettings(build, asked);
    if (!limits.wideOptions) checkForPlayers(build.rules, settings);
    return settings;
  } catch (error) {
    if (error instanceof OptionError) throw new ApiError(400, 'bad-option', error.message);
    throw error;
  }
}
