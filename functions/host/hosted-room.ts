import { isStandIn } from '../../engine/contracts/stand-ins.ts';
import { traceOf } from '../../engine/errors.ts';
import { optionsOf, worldOf, type GameBuild } from '../../engine/game/build.ts';
import type { Vitals } from '../../engine/protocol/insight.ts';
import type { NoticeCode } from '../../engine/protocol/notice.ts';
import { RoomLoop, type Snapshot } from '../../engine/room/room-loop.ts';
import type { Balancing, TaskFate, TaskSource } from '../../engine/tasks/job.ts';
import type { StoredRoom } from '../store/rooms.ts';
import { RoomMeter } from './budgets.ts';
import type { Hosting } from './hosting.ts';
import type { Mailroom } from './mailroom.ts';
import { RoomProbe } from './room-probe.ts';
import { freeStandIns } from './stand-in-places.ts';
import type { Tenancy } from './tenancy.ts';

const CHECKPOINT_MS = 1000;

/** A checkpoint that is unanswered for this long is followed by another, before the lease ends. */
const CHECKPOINT_RETRY_MS = 250;

/** Long enough to ride out a reload without a new master. */
const LINGER_MS = 2000;

export interface RoomParts {
  readonly claimed: StoredRoom;
  readonly build: GameBuild;
  readonly shapeHash: number;
  readonly tenancy: Tenancy;
  readonly mailroom: Mailroom;
}

/** A room while this master runs it: the engine's loop, between its mailboxes and its lease. */
export class HostedRoom implements TaskSource {
  readonly id: string;
  readonly game: string;
  readonly codeHash: string;
  readonly map: string;
  readonly seed: number;
  readonly frameMs: number;
  readonly tenancy: Tenancy;
  readonly mailroom: Mailroom;
  /** Resolves once the master has let go of the room, in whichever way. */
  readonly gone: Promise<void>;
  /** Only while an operator watches. */
  gauge: RoomProbe | undefined;
  readonly #hosting: Hosting;
  readonly #shapeHash: number;
  readonly #lobbyFacts: Pick<StoredRoom, 'isManual' | 'seatCount'>;
  readonly #loop: RoomLoop;
  readonly #meter: RoomMeter;
  #markGone = (): void => {};
  #isActive = true;
  #checkpointAtMs: number;
  #tidyAtMs = 0;
  #visitedAtMs: number;

  /** Throws if the game's own code does. */
  constructor(hosting: Hosting, { claimed, build, shapeHash, tenancy, mailroom }: RoomParts) {
    const { id, game, map, seed } = claimed;
    this.id = id;
    this.game = game;
    this.codeHash = build.codeHash;
    this.map = map;
    this.seed = seed;
    this.frameMs = 1000 / build.rules.frameRate;
    this.tenancy = tenancy;
    this.mailroom = mailroom;
    this.gone = new Promise((resolve) => (this.#markGone = resolve));
    this.#hosting = hosting;
    this.#shapeHash = shapeHash;
    this.#lobbyFacts = { isManual: claimed.isManual, seatCount: claimed.seatCount };
    const options = optionsOf(build.rules, claimed.options);
    const setup = {
      game: build.rules,
      options,
      world: worldOf(build, map),
      seed,
      codeHash: build.codeHash,
    };
    this.#loop = new RoomLoop(setup, claimed.epoch, claimed.checkpoint);
    this.#meter = new RoomMeter(hosting.cloud, claimed);
    this.#visitedAtMs = hosting.cloud.clock.now();
    this.#checkpointAtMs = this.#visitedAtMs + CHECKPOINT_RETRY_MS;
    hosting.tasks.submit(this, this.#loop.match.tasks.asks);
  }

  get balancing(): Balancing | undefined {
    return this.mailroom.tuning;
  }

  isActive(): boolean {
    return this.#isActive;
  }

  /** Returns whether it stepped: it does not while its lease is in doubt. */
  runFrame(vitals: Vitals): boolean {
    this.#loop.vitals = vitals;
    if (this.tenancy.lease.isLost) this.#letGo(() => Promise.resolve());
    if (!this.#isActive) return false;
    const isHeld = this.tenancy.lease.isHeld;
    this.#guard(() => {
      if (isHeld) this.#step();
      this.#upkeep();
    });
    return isHeld;
  }

  /** `isAwaited`: a successor stands ready to claim the room. */
  handOver(isAwaited: boolean): void {
    this.#guard(() => {
      const snapshot = this.#snapshot();
      if (isAwaited) this.#hosting.metrics.count('HandOvers', 1);
      this.#letGo(() => this.tenancy.handOver(snapshot, this.#shapeHash, isAwaited));
    });
  }

  fail(trace: string): void {
    this.#letGo(() => failRoom(this.#hosting, this, trace));
  }

  note(fate: TaskFate, count: number): void {
    const { releases, cloud } = this.#hosting;
    if (fate === 'otherCode') releases.sawOtherSlave(cloud.clock.now());
    else this.#loop.tally[fate] += count;
  }

  #step(): void {
    const { tasks, metrics } = this.#hosting;
    const steering = this.mailroom.steering(this.#lobbyFacts);
    this.#followWatch();
    const present = this.mailroom.visitors();
    const visitors = this.gauge?.startFrame(present, this.mailroom.audience) ?? present;
    const { asks, lateTasks } = this.#loop.runFrame(visitors, steering);
    this.gauge?.endFrame(lateTasks);
    tasks.submit(this, asks);
    metrics.count('LateAnswers', lateTasks);
  }

  #followWatch(): void {
    const untilMs = this.mailroom.tuning?.watchedUntilMs ?? 0;
    if (this.#hosting.cloud.clock.now() >= untilMs) this.gauge = undefined;
    else this.gauge ??= new RoomProbe(this.#hosting, this.id, this.#loop.match);
  }

  #upkeep(): void {
    const nowMs = this.#hosting.cloud.clock.now();
    if (this.mailroom.connected.length > 0) this.#visitedAtMs = nowMs;
    if (this.#loop.match.isEnded) return this.#finish();
    if (this.#minutesOf(this.#loop.match.frame) >= this.#hosting.cloud.limits.matchMinutes)
      return this.#cutShort('too-long');
    if (this.mailroom.isHalted) return this.#cutShort('stopped');
    if (nowMs > this.#visitedAtMs + LINGER_MS) return this.#pause();
    if (nowMs >= this.#checkpointAtMs) {
      this.#checkpointAtMs = nowMs + CHECKPOINT_RETRY_MS;
      this.#hosting.background.start('store a checkpoint', this.#store(this.#snapshot(), nowMs));
    }
    if (nowMs >= this.#tidyAtMs && this.tenancy.lease.isHeld) {
      this.#tidyAtMs = nowMs + CHECKPOINT_MS;
      this.#tidy();
    }
  }

  #tidy(): void {
    const { cloud, background } = this.#hosting;
    const { match, idleFrames } = this.#loop;
    // A stand-in whose page has gone will not be back, so its seat is not kept as a player's is.
    this.mailroom.tidy(
      ({ seat, actorId, userId }) =>
        match.players.get(seat)?.actorId === actorId && !isStandIn(userId),
    );
    for (const payer of this.mailroom.audience)
      if (!isStandIn(payer.userId)) this.#meter.saw(payer);
    if (this.#meter.isDue) background.start('count playing time', this.#meter.charge());
    if (this.#minutesOf(idleFrames) >= cloud.limits.idleMinutes)
      void this.mailroom.dismissAll('idle');
  }

  #minutesOf(frames: number): number {
    return (frames * this.frameMs) / 60_000;
  }

  async #store(snapshot: Snapshot, takenAtMs: number): Promise<void> {
    this.gauge?.checkpointed(snapshot.checkpoint.length);
    if (!(await this.tenancy.checkpoint(snapshot, this.#shapeHash))) return;
    this.#checkpointAtMs = Math.max(this.#checkpointAtMs, takenAtMs + CHECKPOINT_MS - 1);
    await this.tenancy.writeEffects(snapshot.effects);
    const { effects } = this.#loop.match;
    effects.unwritten = effects.unwritten.filter((effect) => !snapshot.effects.includes(effect));
  }

  #pause(): void {
    const { cloud, background } = this.#hosting;
    background.start('free the places of stand-ins', freeStandIns(cloud, this.id));
    const snapshot = this.#snapshot();
    this.#letGo(() => this.tenancy.pause(snapshot, this.#shapeHash, this.mailroom));
  }

  #cutShort(outcome: NoticeCode): void {
    const { checkpoint } = this.#snapshot();
    this.#letGo(() =>
      this.tenancy.close(outcome, () => this.mailroom.dismissAll(outcome), checkpoint),
    );
  }

  #finish(): void {
    const snapshot = this.#snapshot();
    const announce = (): Promise<void> => {
      snapshot.confirm();
      return this.#loop.announceEnd(this.mailroom.visitors());
    };
    this.#letGo(() => this.tenancy.close('room-closed', announce, snapshot.checkpoint));
  }

  #snapshot(): Snapshot {
    const snapshot = this.#loop.snapshot();
    const kilobytes = Math.ceil(snapshot.checkpoint.length / 1024);
    const { stateKilobytes } = this.#hosting.cloud.limits;
    if (kilobytes <= stateKilobytes) return snapshot;
    throw new RangeError(
      `The room takes ${kilobytes} KB. Keep it within ${stateKilobytes}, or raise limits.stateKilobytes.`,
    );
  }

  /** A game that throws ends its own room, and no other. */
  #guard(gameCode: () => void): void {
    try {
      if (this.#isActive) gameCode();
    } catch (error) {
      this.fail(traceOf(error));
    }
  }

  #letGo(how: () => Promise<void>): void {
    if (!this.#isActive) return;
    this.#isActive = false;
    this.#hosting.background.start('count playing time', this.#meter.charge());
    this.#hosting.background.start('let go of a room', how().finally(this.#markGone));
  }
}

/** Ends a room whose game threw, from its last checkpoint: the state in hand may be half changed. */
export function failRoom(
  { cloud, metrics }: Hosting,
  { id, game, tenancy, mailroom }: Pick<HostedRoom, 'id' | 'game' | 'tenancy' | 'mailroom'>,
  trace: string,
): Promise<void> {
  cloud.log.error(`The game "${game}" threw, so its room was ended.`, { roomId: id, trace });
  metrics.count('GameErrors', 1);
  return tenancy.close('game-error', () => mailroom.dismissAll('game-error'));
}
