import type { RoomSample } from '../../../engine/contracts/api/control.ts';
import type { Match } from '../../../engine/room/match.ts';
import type { Visitor } from '../../../engine/room/reception.ts';
import type { Outlet } from '../../../engine/room/view-feed.ts';
import type { TaskProbe } from '../../../engine/tasks/job.ts';
import type { Mailbox } from '../../store/mail/mailbox.ts';
import type { Hosting } from '../master/hosting.ts';
import { MAX_CATCH_UP_FRAMES } from '../master/pacemaker.ts';
import { CommandTimer } from './command-timer.ts';
import { billOf, Calls } from './room-bill.ts';

const SAMPLE_MS = 1000;

/** Each write repeats this many, so that a panel whose call comes late misses none. */
const REPEATED_SAMPLES = 3;
const LISTED_SLAVES = 16;

/** What has been seen since the last sample. */
class Readings {
  readonly calls = new Calls();
  readonly responsesMs: number[] = [];
  readonly fanOuts: number[] = [];
  readonly workMsBySlave = new Map<number, number>();
  lateFrames = 0;
  lateAnswers = 0;
}

/** Measures one room and stores a sample each second. It exists only while an operator has it measured. */
export class RoomProbe implements TaskProbe {
  readonly #hosting: Hosting;
  readonly #roomId: string;
  readonly #match: Match;
  readonly #frameMs: number;
  readonly #timers = new Map<number, CommandTimer>();
  #readings = new Readings();
  #earlier: RoomSample[] = [];
  #sinceMs: number;
  #frameDueAtMs = Infinity;
  #frameInvokes = 0;
  #connections = 0;

  constructor(hosting: Hosting, roomId: string, match: Match) {
    this.#hosting = hosting;
    this.#roomId = roomId;
    this.#match = match;
    this.#frameMs = 1000 / match.game.frameRate;
    this.#sinceMs = hosting.cloud.clock.now();
  }

  /** Call as a frame starts. Gives the same visitors, with outlets that are measured. */
  startFrame(
    visitors: ReadonlyMap<number, Visitor>,
    audience: readonly Mailbox[],
  ): Map<number, Visitor> {
    const nowMs = this.#hosting.cloud.clock.now();
    if (this.#frameInvokes > 0) this.#readings.fanOuts.push(this.#frameInvokes);
    this.#frameInvokes = 0;
    this.#connections = audience.length;
    if (nowMs > this.#sinceMs + SAMPLE_MS - this.#frameMs / 2) this.#sample(nowMs);
    // No frame starts early, so the earliest starts show the beat that the master keeps to.
    this.#frameDueAtMs = Math.min(nowMs, this.#frameDueAtMs);
    const measured = new Map(visitors);
    for (const { seat, heardAtMs } of audience) {
      const visitor = visitors.get(seat);
      if (visitor?.outlet === undefined) continue;
      const timer = this.#timerOf(seat, visitor);
      if (visitor.message)
        this.#readings.calls.messagesIn += timer.hear(visitor.message, heardAtMs);
      measured.set(seat, { ...visitor, outlet: this.#tap(seat, timer, visitor.outlet) });
    }
    return measured;
  }

  endFrame(lateAnswers: number): void {
    this.#keepTime(this.#hosting.cloud.clock.now());
    this.#readings.calls.frames++;
    this.#readings.lateAnswers += lateAnswers;
  }

  checkpointed(bytes: number): void {
    this.#readings.calls.checkpointed(bytes);
  }

  invoked(share: number): void {
    this.#frameInvokes++;
    this.#readings.calls.invokes += share;
  }

  worked(slave: number, workMs: number): void {
    const { calls, workMsBySlave } = this.#readings;
    workMsBySlave.set(slave, (workMsBySlave.get(slave) ?? 0) + workMs);
    if (slave > 0) calls.slaveMs += workMs;
  }

  /** A frame is late if it ends after the next is due. */
  #keepTime(nowMs: number): void {
    const lagFrames = (nowMs - this.#frameDueAtMs) / this.#frameMs;
    if (lagFrames > 1) this.#readings.lateFrames++;
    this.#frameDueAtMs =
      lagFrames > MAX_CATCH_UP_FRAMES ? Infinity : this.#frameDueAtMs + this.#frameMs;
  }

  #timerOf(seat: number, { generation, message }: Visitor): CommandTimer {
    const known = this.#timers.get(seat);
    if (known?.generation === generation) return known;
    const timer = new CommandTimer(generation, message, this.#handledAt(seat));
    this.#timers.set(seat, timer);
    return timer;
  }

  #handledAt(seat: number): number {
    return this.#match.players.get(seat)?.commandsHandled ?? 0;
  }

  #tap(seat: number, timer: CommandTimer, outlet: Outlet): Outlet {
    return (texts) => {
      const { calls, responsesMs } = this.#readings;
      responsesMs.push(...timer.show(this.#handledAt(seat), this.#hosting.cloud.clock.now()));
      calls.messagesOut += texts.length;
      for (const text of texts) calls.bytesOut += text.length;
      return outlet(texts);
    };
  }

  #sample(nowMs: number): void {
    const storing = this.#store(this.#readings, Math.round(nowMs), nowMs - this.#sinceMs);
    this.#hosting.background.start('store telemetry', storing);
    this.#readings = new Readings();
    this.#sinceMs = nowMs;
  }

  async #store(readings: Readings, atMs: number, spanMs: number): Promise<void> {
    const { cloud, start, phases } = this.#hosting;
    const { players, seats } = this.#match;
    const seen = {
      phases: phases.lastSecond,
      players: players.size,
      bots: seats.size - players.size,
    };
    const { listings } = await cloud.store.directory.read();
    const hosted = listings.filter(({ masterId }) => masterId === start.masterId);
    const roomsOnMaster = Math.max(1, hosted.length);
    const usd = billOf(readings.calls, { spanMs, connections: this.#connections, roomsOnMaster });
    const sample = shortened({ atMs, spanMs, ...seen, ...figuresOf(readings), roomsOnMaster, usd });
    const earlier = this.#earlier;
    this.#earlier = [...earlier, sample].slice(-REPEATED_SAMPLES);
    await cloud.store.telemetry.add(this.#roomId, sample, earlier);
  }
}

type Figures = 'frames' | 'lateFrames' | 'lateAnswers' | 'responseMs' | 'fanOut' | 'slaves';

function figuresOf(readings: Readings): Pick<RoomSample, Figures> {
  const { calls, lateFrames, lateAnswers, fanOuts, workMsBySlave } = readings;
  const sorted = readings.responsesMs.toSorted((first, second) => first - second);
  const [median, worst] = [sorted[(sorted.length - 1) >> 1], sorted.at(-1)];
  const invokes = fanOuts.reduce((sum, count) => sum + count, 0);
  return {
    frames: calls.frames,
    lateFrames,
    lateAnswers,
    responseMs: median === undefined || worst === undefined ? undefined : { median, worst },
    fanOut: { mean: invokes / Math.max(1, fanOuts.length), widest: Math.max(0, ...fanOuts) },
    slaves: Array.from(workMsBySlave, ([slave, workMs]) => ({ slave, workMs }))
      .sort((first, second) => second.workMs - first.workMs)
      .slice(0, LISTED_SLAVES),
  };
}

/** Fractions keep four digits, since the item is billed by its size. */
function shortened(sample: RoomSample): RoomSample {
  return JSON.parse(JSON.stringify(sample), (_name, value: unknown) =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value,
  );
}
