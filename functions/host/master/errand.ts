import { sleep } from '../../../engine/clock.ts';
import { isStandIn } from '../../../engine/contracts/stand-ins.ts';
import { traceOf } from '../../../engine/errors.ts';
import { needsAnswer } from '../../../engine/protocol/client-message.ts';
import { InlineTasks } from '../../../engine/room/inline-tasks.ts';
import type { Match } from '../../../engine/room/match.ts';
import type { Visitor, Visitors } from '../../../engine/room/reception.ts';
import type { Snapshot } from '../../../engine/room/room-loop.ts';
import { nextTimerOf, sleepFramesOf } from '../../../engine/room/timers.ts';
import { RoomMeter } from '../budgets.ts';
import { LEASE_MS } from '../room/lease.ts';
import { openRoom, type OpenRoom } from '../room/open-room.ts';
import type { Hosting } from './hosting.ts';

/** Mail that is still left then is sent again by whoever waits for its answer. */
const MAX_WAKINGS = 8;

/** One waking runs so many frames at most, to see its tasks answered and its timers caught up. */
const MAX_FRAMES = 32;

/** A waking counts as a second of play. Counting costs as much as waking, so it is done ahead, in tens. */
const WAKINGS_PER_CHARGE = 10;

/** A master's whole term for a sleeping room: wakes it until its mail is answered, and exits. */
export async function runErrand(hosting: Hosting, roomId: string): Promise<void> {
  const { cloud, background } = hosting;
  try {
    for (let wakings = 1; wakings <= MAX_WAKINGS; wakings++) {
      const hasMail = await wakeOnce(hosting, roomId).catch(async (error: unknown) => {
        // No directory lists the room, so only Lambda's retry would come back to it.
        if (wakings === MAX_WAKINGS) throw error;
        background.report('wake a room', error);
        await sleep(cloud.clock, LEASE_MS);
        return true;
      });
      if (!hasMail) return;
    }
  } finally {
    await background.drain();
  }
}

/** Returns whether more mail came meanwhile. */
async function wakeOnce(hosting: Hosting, roomId: string): Promise<boolean> {
  const { store, clock } = hosting.cloud;
  const claimed = await store.rooms.claim(roomId, clock.now(), clock.now() + LEASE_MS);
  const room = claimed && (await openRoom(hosting, claimed));
  if (room === undefined) return false;
  const { tenancy, mailroom, shapeHash } = room;
  charge(hosting, room);
  await room.desk.attend();
  mailroom.tidy(() => true);
  const visitors = mailroom.visitors();
  const played = await guarded(room, () => play(hosting, room, visitors));
  if (played === undefined) return false;
  if (room.loop.match.isEnded) return room.finish(played).then(() => false);
  if (!(await tenancy.commit(played, shapeHash))) return false;
  const rested = await guarded(room, () => post(room, visitors));
  if (rested === undefined) return false;
  await tenancy.writeLastEffects(played.effects);
  room.forgetWritten(played);
  if (!(await tenancy.sleep(room.snapshot(), shapeHash))) return false;
  // Whoever wrote meanwhile saw a live lease, and so woke nobody.
  await mailroom.read();
  return mailroom.mustStop || hasNews(visitors, mailroom.visitors());
}

/** A game that throws ends its room, and gives `undefined`. */
async function guarded<Result>(
  room: OpenRoom,
  gameCode: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await gameCode();
  } catch (error) {
    await room.fail(traceOf(error));
    return undefined;
  }
}

/** Tasks run here: there is no frame for them to hold up. */
function play({ metrics }: Hosting, room: OpenRoom, visitors: Visitors): Snapshot {
  const { loop } = room;
  const tasks = new InlineTasks(room.build, room.claimed);
  const surroundings = room.surroundings();
  for (let frames = 0; frames < MAX_FRAMES; frames++) {
    tasks.answer(loop.stepFrame(visitors, surroundings).asks);
    metrics.count('Frames', 1);
    if (!hasWorkLeft(loop.match)) break;
  }
  return room.snapshot();
}

function hasWorkLeft(match: Match): boolean {
  const isTimerDue = (nextTimerOf(match)?.atMs ?? Infinity) <= match.timeMs;
  return !match.isEnded && (isTimerDue || match.tasks.asks.length > 0);
}

async function post(room: OpenRoom, visitors: Visitors): Promise<true> {
  if (room.isIdle) await room.mailroom.dismissAll('idle');
  else await room.loop.signOff(visitors, sleepFramesOf(room.loop.match));
  return true;
}

function charge({ cloud, background }: Hosting, { claimed, mailroom }: OpenRoom): void {
  if (claimed.epoch % WAKINGS_PER_CHARGE !== 1) return;
  const meter = new RoomMeter(cloud, claimed);
  for (const payer of mailroom.audience) if (!isStandIn(payer.userId)) meter.saw(payer);
  background.start('count playing time', meter.charge(WAKINGS_PER_CHARGE * 1000));
}

function hasNews(before: Visitors, after: Visitors): boolean {
  const hasLeft = [...before].some(([seat, { actorId }]) => after.get(seat)?.actorId !== actorId);
  const isNew = (seat: number, { generation, message }: Visitor): boolean =>
    generation !== before.get(seat)?.generation ||
    message?.number !== before.get(seat)?.message?.number;
  const isAsking = [...after].some(
    ([seat, visitor]) => visitor.message && needsAnswer(visitor.message) && isNew(seat, visitor),
  );
  return hasLeft || isAsking;
}
