import { traceOf } from '../../../engine/errors.ts';
import { optionsOf, packedMapOf, worldOf, type GameBuild } from '../../../engine/game/build.ts';
import { OptionError } from '../../../engine/game/options.ts';
import { shapeHashOf } from '../../../engine/game/schemas.ts';
import type { NoticeCode } from '../../../engine/protocol/notice.ts';
import { RoomLoop, type Snapshot, type Surroundings } from '../../../engine/room/room-loop.ts';
import type { Listing } from '../../store/directory.ts';
import type { StoredRoom } from '../../store/rooms.ts';
import type { Hosting } from '../master/hosting.ts';
import { Mailroom } from './mailroom.ts';
import { SaveDesk } from './save-desk.ts';
import { Tenancy } from './tenancy.ts';

interface Claim {
  readonly claimed: StoredRoom;
  readonly tenancy: Tenancy;
  readonly mailroom: Mailroom;
}

/** Reads a claimed room's mail and starts its game. A room that cannot go on is ended instead. */
export async function openRoom(
  hosting: Hosting,
  claimed: StoredRoom,
  listing?: Listing,
): Promise<OpenRoom | undefined> {
  const { cloud, builds, releases } = hosting;
  const build = builds.find(({ rules }) => rules.id === claimed.game);
  const tenancy = new Tenancy(hosting, claimed, listing);
  const mailroom = new Mailroom(hosting, tenancy.lease, claimed.id, build?.codeHash);
  // Listed anew, since the last master may have been unlisting it as it left.
  await Promise.all([listing && cloud.store.directory.list(listing), mailroom.read()]);

  const shapeHash = build && shapeHashIfPlayable(build, claimed);
  if (shapeHash === undefined && releases.isOutdated) {
    // It may be this master that is behind the room, rather than the room behind the game.
    await tenancy.lease.release({});
    return undefined;
  }
  const ending = claimed.outcome ?? (mailroom.mustStop ? 'stopped' : undefined);
  if (ending !== undefined || build === undefined || shapeHash === undefined) {
    const outcome = ending ?? 'game-changed';
    await tenancy.close(outcome, () => mailroom.dismissAll(outcome));
    return undefined;
  }
  const claim = { claimed, tenancy, mailroom };
  try {
    return new OpenRoom(hosting, claim, build, shapeHash);
  } catch (error) {
    await failRoom(hosting, claim, traceOf(error));
    return undefined;
  }
}

/** `undefined` if a deploy has changed the room's map, options or schemas under it. */
function shapeHashIfPlayable(build: GameBuild, room: StoredRoom): number | undefined {
  try {
    optionsOf(build.rules, room.options);
    const shapeHash = shapeHashOf(build.rules, packedMapOf(build, room.map));
    return room.checkpoint === undefined || room.shapeHash === shapeHash ? shapeHash : undefined;
  } catch (error) {
    if (error instanceof OptionError) return undefined;
    throw error;
  }
}

/** Ends a room whose game threw, from its last checkpoint: the state in hand may be half changed. */
function failRoom(
  { cloud, metrics }: Hosting,
  { claimed: { id, game }, tenancy, mailroom }: Claim,
  trace: string,
): Promise<void> {
  cloud.log.error(`The game "${game}" threw, so its room was ended.`, { roomId: id, trace });
  metrics.count('GameErrors', 1);
  return tenancy.close('game-error', () => mailroom.dismissAll('game-error'));
}

/** The engine's loop between its mailboxes and its lease, whether a pacemaker or an errand drives it. */
export class OpenRoom implements Claim {
  readonly claimed: StoredRoom;
  readonly tenancy: Tenancy;
  readonly mailroom: Mailroom;
  readonly build: GameBuild;
  readonly shapeHash: number;
  readonly loop: RoomLoop;
  readonly desk: SaveDesk;
  readonly #hosting: Hosting;

  /** Throws if the game's own code does, and so do the methods that are not async. */
  constructor(hosting: Hosting, claim: Claim, build: GameBuild, shapeHash: number) {
    const { id, map, options, seed, epoch, checkpoint } = claim.claimed;
    const { rules: game, codeHash } = build;
    this.claimed = claim.claimed;
    this.tenancy = claim.tenancy;
    this.mailroom = claim.mailroom;
    this.build = build;
    this.shapeHash = shapeHash;
    this.#hosting = hosting;
    const setup = { game, options: optionsOf(game, options), world: worldOf(build, map), seed };
    this.loop = new RoomLoop({ ...setup, codeHash }, epoch, checkpoint);
    this.desk = new SaveDesk(hosting, id, this.loop.match, this.mailroom);
  }

  /** Whether it is long since a player acted or connected. */
  get isIdle(): boolean {
    const { clock, limits } = this.#hosting.cloud;
    const arrivalsMs = this.mailroom.connected.map(({ releaseAtMs }) => releaseAtMs);
    return (
      clock.now() - Math.max(this.loop.activeAtMs, ...arrivalsMs) >= limits.idleMinutes * 60_000
    );
  }

  surroundings(): Surroundings {
    return {
      steering: this.mailroom.steering(this.claimed),
      nowMs: this.#hosting.cloud.clock.now(),
      loans: this.desk.loans,
    };
  }

  snapshot(): Snapshot {
    const snapshot = this.loop.snapshot();
    const kilobytes = Math.ceil(snapshot.checkpoint.length / 1024);
    const { stateKilobytes } = this.#hosting.cloud.limits;
    if (kilobytes <= stateKilobytes) return snapshot;
    throw new RangeError(
      `The room takes ${kilobytes} KB. Keep it within ${stateKilobytes}, or raise limits.stateKilobytes.`,
    );
  }

  forgetWritten(snapshot: Snapshot): void {
    const { effects } = this.loop.match;
    effects.unwritten = effects.unwritten.filter((effect) => !snapshot.effects.includes(effect));
  }

  /** Closes a room whose match has ended, and sends its last view. */
  finish(snapshot: Snapshot): Promise<void> {
    const announce = (): Promise<void> => {
      snapshot.confirm();
      return this.loop.signOff(this.mailroom.visitors());
    };
    return this.tenancy.close('room-closed', announce, snapshot.checkpoint);
  }

  cutShort(outcome: NoticeCode, { checkpoint }: Snapshot): Promise<void> {
    return this.tenancy.close(outcome, () => this.mailroom.dismissAll(outcome), checkpoint);
  }

  fail(trace: string): Promise<void> {
    return failRoom(this.#hosting, this, trace);
  }
}
