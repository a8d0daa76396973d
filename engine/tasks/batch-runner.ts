import type { Clock } from '../clock.ts';
import { traceOf } from '../errors.ts';
import type { GameAi } from '../game/ai.ts';
import { BOTS } from '../game/bots.ts';
import { worldOf, type GameBuild } from '../game/build.ts';
import { mix, Random } from '../game/random.ts';
import { schemasOf } from '../game/schemas.ts';
import { decode } from '../schema/codec.ts';
import type { BatchReply, Group, Outcome } from './batch.ts';
import { botAnswerer, type Answerer } from './bot-runner.ts';
import { checkHardwareMs } from './hardware-check.ts';

const TRACE_LENGTH = 4000;

interface Prepared {
  readonly runners: ReturnType<GameAi['prepare']>;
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
    const { runners, prepareMs } = this.#prepare(build, group.map);
    const startMs = this.#clock.now();
    const answers: Uint8Array[] = [];
    // A group with no tasks only has its world prepared, and carries no briefing.
    let answer: Answerer | undefined;
    for (const { key, input } of group.tasks) {
      if (endMs < Infinity && this.#clock.now() >= endMs) break;
      answer ??= answererOf(build, runners, group);
      answers.push(answer(key, input, new Random(mix(group.seed, key))));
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

function answererOf(build: GameBuild, runners: Prepared['runners'], group: Group): Answerer {
  const { rules } = build;
  const { kind, map } = group;
  if (kind === BOTS) {
    return botAnswerer(rules, { world: worldOf(build, map), bots: runners.bots }, group.briefing);
  }
  const runner = runners[kind];
  const definition = rules.tasks?.[kind];
  if (runner === undefined || definition === undefined) {
    throw new Error(`The task "${kind}" has no run: add it to the ai entry of "${rules.id}".`);
  }
  const schemas = schemasOf(rules);
  const briefing = decode(schemas.briefing, group.briefing);
  return (key, input, random) =>
    schemas.encodeAnswer(runner.run(decode(definition.input, input), { key, briefing, random }));
}
