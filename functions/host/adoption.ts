import { sleep } from '../../engine/clock.ts';
import { traceOf } from '../../engine/errors.ts';
import { aiKindsOf } from '../../engine/game/bots.ts';
import { optionsOf, packedMapOf, worldOf, type GameBuild } from '../../engine/game/build.ts';
import { OptionError } from '../../engine/game/options.ts';
import { shapeHashOf } from '../../engine/game/schemas.ts';
import type { Listing } from '../store/directory.ts';
import type { StoredRoom } from '../store/rooms.ts';
import { failRoom, HostedRoom } from './hosted-room.ts';
import type { Hosting } from './hosting.ts';
import { LEASE_MS } from './lease.ts';
import { Mailroom } from './mailroom.ts';
import { Tenancy } from './tenancy.ts';

/** How often a successor looks whether the room has been released. It is part of the pause. */
const RELEASE_POLL_MS = 40;

/** Takes over a listed room if its lease is free, or is about to be handed over. */
export async function adopt(hosting: Hosting, listing: Listing): Promise<HostedRoom | undefined> {
  const { store, clock } = hosting.cloud;
  const room = await store.rooms.get(listing.roomId);
  if (room === undefined || room.closedAtMs !== undefined) {
    await store.directory.unlist(listing);
    return undefined;
  }
  if (room.leaseUntilMs >= clock.now()) {
    const isNewOffer =
      listing.masterId === hosting.start.masterId && listing.readyAtMs === undefined;
    if (!isNewOffer || !(await awaitRelease(hosting, room, listing))) return undefined;
  }
  prepare(hosting, room);
  const claimed = await store.rooms.claim(room.id, clock.now(), clock.now() + LEASE_MS);
  return claimed && open(hosting, claimed, listing);
}

/** Says that this master is ready. The present one plays on until it hears so. */
async function awaitRelease(
  hosting: Hosting,
  room: StoredRoom,
  listing: Listing,
): Promise<boolean> {
  const { store, clock } = hosting.cloud;
  prepare(hosting, room);
  await store.directory.markReady(listing, clock.now());
  for (let waitedMs = 0; waitedMs < LEASE_MS; waitedMs += RELEASE_POLL_MS) {
    await sleep(clock, RELEASE_POLL_MS);
    const latest = await store.rooms.get(room.id);
    // With no wake stamp it was paused, not handed over, and claiming it would only keep it awake.
    if (latest && latest.leaseUntilMs < clock.now()) return latest.wakeUntilMs > clock.now();
  }
  return false;
}

/** A large world takes a while to derive, which is better spent before the lease runs. */
function prepare({ builds }: Hosting, room: StoredRoom): void {
  const build = builds.find(({ rules }) => rules.id === room.game);
  try {
    if (build) worldOf(build, room.map);
  } catch {
    // `open` meets the same error once the room is ours to end.
  }
}

async function open(
  hosting: Hosting,
  claimed: StoredRoom,
  found: Listing,
): Promise<HostedRoom | undefined> {
  const { cloud, background, builds, start, releases } = hosting;
  const build = builds.find(({ rules }) => rules.id === claimed.game);
  const listing = {
    ...found,
    ...releases.own,
    masterId: start.masterId,
    listedAtMs: cloud.clock.now(),
  };
  const tenancy = new Tenancy(hosting, claimed, listing);
  const mailroom = new Mailroom(hosting, tenancy.lease, claimed.id, build?.codeHash);
  // Listed anew, since the last master may have been unlisting it as it left.
  await Promise.all([cloud.store.directory.list(listing), mailroom.read()]);

  const shapeHash = build && shapeHashIfPlayable(build, claimed);
  if (shapeHash === undefined && releases.isOutdated) {
    // It may be this master that is behind the room, rather than the room behind the game.
    await tenancy.lease.release({});
    return undefined;
  }
  const ending = claimed.outcome ?? (mailroom.isHalted ? 'stopped' : undefined);
  if (ending !== undefined || build === undefined || shapeHash === undefined) {
    const outcome = ending ?? 'game-changed';
    await tenancy.close(outcome, () => mailroom.dismissAll(outcome));
    return undefined;
  }
  try {
    const room = new HostedRoom(hosting, { claimed, build, shapeHash, tenancy, mailroom });
    const [kind] = aiKindsOf(build.rules);
    if (kind !== undefined) background.start('warm a slave', hosting.tasks.warmUp(room, kind));
    return room;
  } catch (error) {
    await failRoom(hosting, { ...claimed, tenancy, mailroom }, traceOf(error));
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
