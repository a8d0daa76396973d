import { sleep } from '../../engine/clock.ts';
import { NO_MASTER, type Listing, type MasterEntry, type Running } from '../store/directory.ts';
import type { StoredRoom } from '../store/rooms.ts';
import type { Cloud } from './cloud.ts';

/** How long a started master has to claim its room, cold start included, before another is tried. */
export const WAKE_MS = 1500;

/** A master renews its entry twice in this time. */
export const MASTER_LIFE_MS = 2000;

/**
 * Lambda's loop detection is off for masters, so this bounds a chain of them: about a day of
 * hand-overs. The last one just lets go, and its players' reports start a new chain.
 */
export const MAX_HOPS = 100;

const ADMISSION_TRIES = 4;
const ADMISSION_WAIT_MS = 60;
const ENROL_TRIES = 4;

type Placed = Pick<Listing, 'roomId' | 'seatCount'>;

export function liveMasters({ masters }: Running, nowMs: number): MasterEntry[] {
  return masters.filter(({ aliveUntilMs }) => aliveUntilMs > nowMs);
}

/** The listings that have a master, or are about to get one. The others are orphans. */
export function liveListings(running: Running, nowMs: number): Listing[] {
  const alive = new Set(liveMasters(running, nowMs).map(({ masterId }) => masterId));
  return running.listings.filter(
    ({ masterId, listedAtMs }) => alive.has(masterId) || listedAtMs + WAKE_MS > nowMs,
  );
}

/** Finds a master for a room whose lease is free. Many may call this at once, and one acts. */
export async function wake(cloud: Cloud, room: StoredRoom, hops: number): Promise<'ok' | 'full'> {
  const { store, clock } = cloud;
  const nowMs = clock.now();
  if (Math.max(room.leaseUntilMs, room.wakeUntilMs) >= nowMs) return 'ok';
  if (!(await store.rooms.stampWake(room.id, nowMs, nowMs + WAKE_MS))) return 'ok';
  const placed = { roomId: room.id, seatCount: room.seatCount };
  const before = await store.directory.read();
  const listing = before.listings.find(({ roomId }) => roomId === room.id);
  // A room that lost its master was admitted before, and is never refused.
  const running = listing && listing.masterId !== NO_MASTER ? before : await admit(cloud, placed);
  if (running === undefined) return 'full';
  await assign(cloud, running, [placed], { avoid: listing?.masterId ?? NO_MASTER, hops });
  return 'ok';
}

/**
 * Lists the room and only then counts, so two that race for the last seats cannot both get them.
 * The later in a fixed order withdraws, and the other waits for that.
 */
async function admit(cloud: Cloud, room: Placed): Promise<Running | undefined> {
  const { store, clock, capacity } = cloud;
  const listing = { ...room, masterId: NO_MASTER, listedAtMs: clock.now() };
  await store.directory.list(listing);
  for (let tries = 0; tries < ADMISSION_TRIES; tries++) {
    const running = await store.directory.read();
    const others = liveListings(running, clock.now()).filter(
      ({ roomId }) => roomId !== room.roomId,
    );
    const fitsBeside = (listings: Listing[]): boolean =>
      listings.length === 0 || seatsOf([room, ...listings]) <= capacity.seats;
    if (fitsBeside(others)) return running;
    const ahead = others.filter(
      (other) => other.masterId !== NO_MASTER || other.roomId < room.roomId,
    );
    if (!fitsBeside(ahead)) break;
    await sleep(clock, ADMISSION_WAIT_MS);
  }
  await store.directory.unlist(listing);
  return undefined;
}

function seatsOf(rooms: readonly Placed[]): number {
  return rooms.reduce((sum, { seatCount }) => sum + seatCount, 0);
}

/** Lists rooms under a live master that has space for them, or under a new one, which it starts. */
export async function assign(
  cloud: Cloud,
  known: Running,
  rooms: readonly Placed[],
  { avoid, hops }: { avoid: number; hops: number },
): Promise<void> {
  const { store, clock } = cloud;
  const listUnder = async (masterId: number): Promise<void> => {
    const listedAtMs = clock.now();
    await Promise.all(rooms.map((room) => store.directory.list({ ...room, masterId, listedAtMs })));
  };
  let running = known;
  for (let tries = 0; tries < ENROL_TRIES; tries++) {
    const host = liveMasters(running, clock.now()).find(
      (master) => master.masterId !== avoid && spaceOf(running, master) >= rooms.length,
    );
    if (host !== undefined) return listUnder(host.masterId);
    if (hops > MAX_HOPS) return;
    const masterId = await enrolNext(cloud, running);
    if (masterId !== undefined) {
      await listUnder(masterId);
      return cloud.startMaster({ masterId, hops });
    }
    running = await store.directory.read();
  }
}

function spaceOf({ listings }: Running, { masterId, roomLimit }: MasterEntry): number {
  return roomLimit - listings.filter((listing) => listing.masterId === masterId).length;
}

/** Ids are consecutive, so those who need a new master at the same moment agree on one. */
async function enrolNext(
  cloud: Cloud,
  { masters, listings }: Running,
): Promise<number | undefined> {
  const masterId =
    1 + Math.max(NO_MASTER, ...[...masters, ...listings].map((each) => each.masterId));
  const aliveUntilMs = cloud.clock.now() + WAKE_MS;
  const master = { masterId, aliveUntilMs, roomLimit: cloud.roomsPerMaster };
  return (await cloud.store.directory.enrol(master)) ? masterId : undefined;
}
