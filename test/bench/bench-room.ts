import { systemClock } from '../../engine/clock.ts';
import { optionsOf, worldOf, type GameBuild } from '../../engine/game/build.ts';
import type { Game } from '../../engine/game/definition.ts';
import { clientMessageSchema, type ClientMessage } from '../../engine/protocol/client-message.ts';
import type { Ask } from '../../engine/room/pending-tasks.ts';
import type { Visitor } from '../../engine/room/reception.ts';
import { RoomLoop } from '../../engine/room/room-loop.ts';
import { decodeText } from '../../engine/schema/codec.ts';
import { BatchRunner } from '../../engine/tasks/batch-runner.ts';
import type { Group } from '../../engine/tasks/batch.ts';
import { groupOf, type TaskSource } from '../../engine/tasks/job.ts';
import { policies } from '../../engine/tasks/policies.ts';
import type { Policy } from '../../engine/tasks/policy.ts';
import { TaskManager, type InvokeSlave } from '../../engine/tasks/task-manager.ts';
import { Player } from './player.ts';
import { mean } from './statistics.ts';

const SEED = 2011;

export interface FrameTimes {
  /** From handing the tasks over to holding every answer. */
  readonly aiMs: number;
  /** Decoding the player's message, and making and encoding their view. */
  readonly communicationMs: number;
  /** Those two and the rules. */
  readonly frameMs: number;
}

export interface Placement {
  readonly policy: Policy;
  readonly invoke: InvokeSlave;
}

const INLINE: Placement = { policy: policies.inline, invoke: () => Promise.resolve('failed') };

export function cpuMsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** A room with one player, unpaced: each frame waits for its answers and for nothing else. */
export class BenchRoom {
  readonly loop: RoomLoop;
  readonly player: Player;
  readonly counts = new Map<string, number>();
  /** This process's CPU time in frames and checkpoints so far, garbage collection included. */
  cpuMs = 0;
  readonly #source: TaskSource;
  readonly #tasks: TaskManager;
  #asks: Ask[] = [];
  #message: ClientMessage | undefined;
  #viewAtMs: number | undefined;

  constructor(build: GameBuild, texts: Record<string, string>, placement = INLINE) {
    const { rules, codeHash, defaultMap: map } = build;
    const options = optionsOf(rules, { endless: 'true', ...texts });
    const game = this.#withTimedView(rules);
    this.loop = new RoomLoop({ game, options, world: worldOf(build, map), seed: SEED }, 1);
    this.player = new Player(build, this.loop.match);
    this.#source = {
      game: rules.id,
      codeHash,
      map,
      seed: SEED,
      frameMs: 1000 / rules.frameRate,
      isActive: () => true,
      fail(trace) {
        throw new Error(`The AI threw: ${trace}`);
      },
    };
    this.#tasks = new TaskManager({
      ...placement,
      runner: new BatchRunner([build], systemClock),
      allowance: { invokesPerSecond: Infinity, concurrentInvokes: Infinity },
      clock: systemClock,
      metrics: {
        count: (name, amount) => this.counts.set(name, (this.counts.get(name) ?? 0) + amount),
        sample() {},
      },
    });
  }

  /** The latest frame's tasks, with their answers. */
  get groups(): Group[] {
    return this.#asks.map((ask) => groupOf(this.#source, ask, [...ask.tasks.values()]));
  }

  /** Plays frames and returns their mean times. The phone's own work is not timed. */
  async play(frameCount: number): Promise<FrameTimes> {
    const frames: FrameTimes[] = [];
    for (let frame = 0; frame < frameCount; frame++) {
      await this.player.clock.advance(this.#source.frameMs);
      const before = process.cpuUsage();
      frames.push(await this.#runFrame());
      const { frame: number, game } = this.loop.match;
      if (number % game.frameRate === 0) this.loop.snapshot().confirm();
      this.cpuMs += cpuMsSince(before);
    }
    return {
      aiMs: mean(frames.map(({ aiMs }) => aiMs)),
      communicationMs: mean(frames.map(({ communicationMs }) => communicationMs)),
      frameMs: mean(frames.map(({ frameMs }) => frameMs)),
    };
  }

  /** Throws unless slaves answered every task, and the match is bit for bit the reference's. */
  checkAgainst(reference: BenchRoom): void {
    if (this.counts.has('TasksOnMaster') || !this.counts.has('TasksOnSlaves')) {
      throw new Error('Tasks that were meant for slaves ran in the master.');
    }
    if (
      Buffer.compare(this.loop.snapshot().checkpoint, reference.loop.snapshot().checkpoint) !== 0
    ) {
      throw new Error('The match on slaves differs from the same match run inline.');
    }
  }

  async #runFrame(): Promise<FrameTimes> {
    this.#viewAtMs = undefined;
    const startMs = performance.now();
    const visitors = new Map([[0, this.#readMail()]]);
    const readAtMs = performance.now();
    const { asks, lateTasks } = this.loop.runFrame(visitors);
    const sentAtMs = performance.now();
    this.#tasks.submit(this.#source, asks);
    await this.#tasks.dispatch();
    const endMs = performance.now();
    if (lateTasks > 0) throw new Error(`${lateTasks} tasks were not answered.`);
    this.#asks = asks;
    return {
      aiMs: endMs - sentAtMs,
      communicationMs: readAtMs - startMs + sentAtMs - (this.#viewAtMs ?? sentAtMs),
      frameMs: endMs - startMs,
    };
  }

  #readMail(): Visitor {
    const { player } = this;
    if (player.mail !== undefined) this.#message = decodeText(clientMessageSchema, player.mail);
    player.mail = undefined;
    const outlet = async (texts: readonly string[]): Promise<boolean> => {
      player.post(texts);
      return true;
    };
    const seat = { actorId: 'bench', nickname: 'Bench', generation: 1, stream: 'bench' };
    return { ...seat, message: this.#message, outlet: this.#message && outlet };
  }

  /** Sending is a frame's last step, and starts by asking the game for a view. */
  #withTimedView(rules: Game): Game {
    const { view } = rules;
    if (view === undefined) return rules;
    const of: typeof view.of = (room, seat) => {
      this.#viewAtMs ??= performance.now();
      return view.of(room, seat);
    };
    return { ...rules, view: { schema: view.schema, of } };
  }
}
