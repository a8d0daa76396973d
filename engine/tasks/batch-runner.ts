import type { Clock } from '../clock.ts';
import { traceOf } from '../errors.ts';
import type { TaskRunner } from '../game/ai.ts';
import { worldOf, type GameBuild } from '../game/build.ts';
import { mix, Random } from '../game/random.ts';
import { schemasOf } from '../game/schemas.ts';
import { decode } from '../schema/codec.ts';
import type { BatchReply, Group, Outcome } from './batch.ts';
import { checkHardwareMs } from './hardware-check.ts';

const TRACE_LENGTH = 4000;

interface Prepared {
  readonly runners: Readonly<Record<string, TaskRunner>>;
  readonly prepareMs: number;
}

/** Runs tasks. Slaves and masters use the same one, so an answer never depends on where it ran. */
export class BatchRunner {
  readonly checkMicroseconds: number;
  readonly #builds: readonly GameBuild[];
  readonly #clock: Clock;
  readonly #id: number;
  /** By game and map, which the bundle bounds. */
  readonly #prepared = new Map<string, Prepared>();
  #isFirst = true;

  constructor(builds: readonly GameBuild[], clock: Clock, id = 0) {
    this.#id = id;
    this.#builds = builds;
    this.#clock = clock;
    this.checkMicroseconds = Math.round(checkHardwareMs(clock) * 1000);
  }

  /** Starts no task after `endMs`: a group's answers may then stop short of its tasks. */
  run(batch: readonly Group[], endMs = Infinity): BatchReply {
    const startMs = this.#clock.now();
    const outcomes = batch.map((group) => this.#outcomeOf(group, endMs));
    const isFirst = this.#isFirst;
    this.#isFirst = false;
    const { checkMicroseconds } = this;
    const microseconds = this.#microsecondsSince(startMs);
    return { outcomes, microseconds, checkMicroseconds, isFirst, runnerId: this.#id };
  }

  isPrepared({ game, map }: Pick<Group, 'game' | 'map'>): boolean {
    return this.#prepared.has(`${game}/${map}`);
  }

  #outcomeOf(group: Group, endMs: number): Outcome {
    const build = this.#builds.find(({ rules }) => rules.id === group.game);
    if (build?.codeHash !== group.codeHash) return { kind: 'otherCode', value: {} };
    try {
      return this.#answer(build, group, endMs);
    } catch (error) {
      return { kind: 'threw', value: traceOf(error).slice(0, TRACE_LENGTH) };
    }
  }

  #answer(build: GameBuild, group: Group, endMs: number): Outcome {
    const { map, kind, seed, briefing: encoded, tasks } = group;
    const { runners, prepareMs } = this.#prepare(build, map);
    const runner = runners[kind];
    const definition = build.rules.tasks?.[kind];
    if (runner === undefined || definition === undefined) {
      throw new Error(
        `The task "${kind}" has no run: add it to the ai entry of "${build.rules.id}".`,
      );
    }
    const startMs = this.#clock.now();
    const schemas = schemasOf(build.rules);
    // A group with no tasks only has its world prepared, and carries no briefing.
    const briefing = tasks.length > 0 ? decode(schemas.briefing, encoded) : undefined;
    const answers: Uint8Array[] = [];
    for (const { key, input } of tasks) {
      if (endMs < Infinity && this.#clock.now() >= endMs) break;
      const context = { key, briefing, random: new Random(mix(seed, key)) };
      answers.push(schemas.encodeAnswer(runner.run(decode(definition.input, input), context)));
    }
    return {
      kind: 'answered',
      value: { answers, microseconds: this.#microsecondsSince(startMs), prepareMs },
    };
  }

  #prepare(build: GameBuild, map: string): Prepared {
    const name = `${build.rules.id}/${map}`;
    const known = this.#prepared.get(name);
    if (known !== undefined) return known;
    const world = worldOf(build, map);
    const startMs = this.#clock.now();
    const runners = build.ai?.prepare(world) ?? {};
    const prepared = { runners, prepareMs: Math.max(0, Math.round(this.#clock.now() - startMs)) };
    this.#prepared.set(name, prepared);
    return prepared;
  }

  #microsecondsSince(startMs: number): number {
    return Math.round((this.#clock.now() - startMs) * 1000);
  }
}
