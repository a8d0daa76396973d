import { sleep } from '../../../engine/clock.ts';
import { aiKindsOf } from '../../../engine/game/bots.ts';
import { worldOf } from '../../../engine/game/build.ts';
import type { Listing } from '../../store/directory.ts';
import type { StoredRoom } from '../../store/rooms.ts';
import { HostedRoom } from '../room/hosted-room.ts';
import { LEASE_MS } from '../room/lease.ts';
import { openRoom } from '../room/open-room.ts';
import type { Hosting } from './hosting.ts';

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
  return claimed && host(hosting, claimed, listing);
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
    // `openRoom` meets the same error once the room is ours to end.
  }
}

async function host(
  hosting: Hosting,
  claimed: StoredRoom,
  found: Listing,
): Promise<HostedRoom | undefined> {
  const { cloud, background, start, releases, tasks } = hosting;
  const listing = {
    ...found,
    ...releases.own,
    masterId: start.masterId,
    listedAtMs: cloud.clock.now(),
  };
  const opened = await openRoom(hosting, claimed, listing);
  if (opened === undefined) return undefined;
  const room = new HostedRoom(hosting, opened, listing);
  const [kind] = aiKindsOf(opened.build.rules);
  if (kind !== undefined) background.start('warm a slave', tasks.warmUp(room, kind));
  return room;
}
