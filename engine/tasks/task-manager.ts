import type { Clock } from '../clock.ts';
import type { Metrics } from '../contracts/metrics.ts';
import type { Ask } from '../room/pending-tasks.ts';
import type { BatchRunner } from './batch-runner.ts';
import type { BatchReply, Group } from './batch.ts';
import { Estimates } from './estimates.ts';
import { InvokeBudget, type Allowance } from './invoke-budget.ts';
import { deal, groupOf, isWanted, runsOf, type Job, type Run, type TaskSource } from './job.ts';
import type { Load, Policy } from './policy.ts';

/** The share of a frame that the master may spend on tasks which slaves have let down. */
const RESCUE_SHARE = 0.1;
const MAX_SETBACKS = 2;

/** Runs a batch on a slave. Never rejects. */
export type InvokeSlave = (batch: Group[]) => Promise<BatchReply | 'throttled' | 'failed'>;

export interface TaskManagerSetup {
  readonly policy: Policy;
  readonly invoke: InvokeSlave;
  /** For tasks that run in the master. */
  readonly runner: BatchRunner;
  readonly allowance: Allowance;
  readonly clock: Clock;
  readonly metrics: Metrics;
}

interface Flight {
  readonly jobs: readonly Job[];
  readonly overdueAtMs: number;
}

/**
 * Decides, frame by frame, where tasks run and in how many batches. It never waits: answers are
 * written into their tasks as they come, and the room applies them when they are due.
 */
export class TaskManager {
  readonly budget: InvokeBudget;
  readonly #setup: TaskManagerSetup;
  readonly #estimates = new Estimates();
  readonly #flights = new Set<Flight>();
  #waiting: Job[] = [];
  #previousSlaves = 0;

  constructor(setup: TaskManagerSetup) {
    this.#setup = setup;
    this.budget = new InvokeBudget(setup.allowance);
  }

  submit(source: TaskSource, asks: readonly Ask[]): void {
    for (const ask of asks) {
      for (const task of ask.tasks.values()) {
        this.#waiting.push({ source, ask, task, setbacks: 0 });
      }
    }
  }

  /** Call once a frame, after every room has submitted. Resolves when these batches are back. */
  dispatch(): Promise<unknown> {
    this.#recallStragglers();
    const jobs = this.#waiting.filter(isWanted);
    this.#waiting = [];
    if (jobs.length === 0) return Promise.resolve();
    const load = this.#measure(jobs);
    const slaves = Math.ceil(this.#setup.policy(load));
    this.#previousSlaves = slaves > 0 ? slaves : 0;
    if (slaves > 0) return this.#fanOut(jobs, slaves, load.frameMs);
    this.#setup.metrics.sample('FanOut', 0);
    this.#runHere(jobs);
    return Promise.resolve();
  }

  /**
   * Sends a batch with no tasks, if the policy uses slaves at all. A slave is then warm and has the
   * room's world before the first task, and hardware and network are measured.
   */
  async warmUp(source: TaskSource, kind: string): Promise<void> {
    const { policy, clock } = this.#setup;
    const workMs = source.frameMs;
    const heavy = this.#loadOf({ taskCount: 1, workMs, peakWorkMs: workMs, frameMs: workMs });
    if (!(policy(heavy) > 0) || this.budget.available(clock.now()) === 0) return;
    const ask = { kind, frame: 0, briefing: new Uint8Array(), tasks: new Map() };
    await this.#invoke([groupOf(source, ask, [])], 1);
  }

  #measure(jobs: readonly Job[]): Load {
    const workMs = this.#estimates.workMs(jobs);
    return this.#loadOf({
      taskCount: jobs.length,
      workMs,
      peakWorkMs: this.#estimates.peakWorkMs(workMs, this.#setup.clock.now()),
      frameMs: jobs.reduce((least, { source }) => Math.min(least, source.frameMs), Infinity),
    });
  }

  #loadOf(work: Pick<Load, 'taskCount' | 'workMs' | 'peakWorkMs' | 'frameMs'>): Load {
    return {
      ...work,
      roundTripMs: this.#estimates.roundTripMs.value,
      slaveSpeed: this.#estimates.slaveSpeed.value,
      previousSlaves: this.#previousSlaves,
    };
  }

  async #fanOut(jobs: readonly Job[], slaves: number, frameMs: number): Promise<void> {
    const { clock, metrics } = this.#setup;
    const width = Math.min(slaves, this.budget.available(clock.now()));
    const isSendable = (job: Job): boolean => width > 0 && job.setbacks < MAX_SETBACKS;
    const batches = deal(jobs.filter(isSendable), width, (job) => this.#estimates.costMs(job));
    const replies = batches.map((batch) => this.#send(batch, batches.length, frameMs));
    metrics.sample('FanOut', batches.length);
    this.#rescue(
      jobs.filter((job) => !isSendable(job)),
      frameMs * RESCUE_SHARE,
    );
    const timesMs = (await Promise.all(replies)).filter((timeMs) => timeMs > 0);
    if (timesMs.length < 2) return;
    const meanMs = timesMs.reduce((sum, timeMs) => sum + timeMs) / timesMs.length;
    metrics.sample('BatchImbalance', (Math.max(...timesMs) / meanMs - 1) * 100);
  }

  /** Resolves to the time that the tasks took, or 0 if the Invoke failed. */
  async #send(jobs: readonly Job[], width: number, frameMs: number): Promise<number> {
    const { roundTripMs, slaveSpeed } = this.#estimates;
    const expectedMs = roundTripMs.value + this.#estimates.workMs(jobs) / slaveSpeed.value;
    // Twice what is expected, so that a batch which is merely large is not sent again.
    const patienceMs = Math.max(2 * expectedMs, 1.5 * frameMs);
    const flight = { jobs, overdueAtMs: this.#setup.clock.now() + patienceMs };
    this.#flights.add(flight);
    const runs = runsOf(jobs);
    const reply = await this.#invoke(runs.map(groupOfRun), width);
    const timeMs = reply ? this.#accept(runs, reply, 'TasksOnSlaves') : 0;
    if (this.#flights.delete(flight)) this.#requeue(jobs);
    return timeMs;
  }

  async #invoke(batch: Group[], width: number): Promise<BatchReply | undefined> {
    const { invoke, runner, clock, metrics } = this.#setup;
    const startMs = clock.now();
    this.budget.start();
    const reply = await invoke(batch);
    this.budget.finish();
    if (reply === 'throttled') {
      metrics.count('Throttles', 1);
      this.budget.narrow(width, clock.now());
    }
    if (typeof reply === 'string') return undefined;
    const roundTripMs = Math.max(0, clock.now() - startMs - reply.microseconds / 1000);
    metrics.sample('InvokeRoundTrip', roundTripMs);
    if (reply.isFirst) metrics.count('ColdStarts', 1);
    else this.#estimates.roundTripMs.add(roundTripMs);
    this.#estimates.slaveSpeed.add((runner.checkMicroseconds + 1) / (reply.checkMicroseconds + 1));
    return reply;
  }

  /** Hands out a reply's answers, learns from it, and returns the time that its tasks took. */
  #accept(
    runs: readonly Run[],
    reply: BatchReply,
    place: 'TasksOnSlaves' | 'TasksOnMaster',
  ): number {
    const speed = place === 'TasksOnSlaves' ? this.#estimates.slaveSpeed.value : 1;
    let timeMs = 0;
    for (const [index, run] of runs.entries()) {
      const outcome = reply.outcomes[index];
      if (outcome?.kind === 'threw') run[0].source.fail(outcome.value);
      if (outcome?.kind !== 'answered') continue;
      const { answers, microseconds } = outcome.value;
      this.#setup.metrics.count(place, run.filter(isWanted).length);
      run.forEach(({ task }, position) => (task.answer ??= answers[position]));
      this.#estimates.learnCost(run[0], ((microseconds / 1000) * speed) / run.length);
      timeMs += microseconds / 1000;
    }
    this.#setup.metrics.sample('AiTime', timeMs);
    return timeMs;
  }

  /** A straggler's tasks join the next batches. Whichever answer comes first is taken. */
  #recallStragglers(): void {
    const nowMs = this.#setup.clock.now();
    for (const flight of this.#flights) {
      if (nowMs < flight.overdueAtMs) continue;
      this.#flights.delete(flight);
      this.#requeue(flight.jobs);
    }
  }

  #requeue(jobs: readonly Job[]): void {
    for (const job of jobs.filter(isWanted)) {
      job.setbacks++;
      this.#waiting.push(job);
    }
  }

  /** Runs what no slave will, as far as it fits the budget. The rest waits, or goes stale. */
  #rescue(jobs: readonly Job[], budgetMs: number): void {
    const { clock } = this.#setup;
    const endMs = clock.now() + budgetMs;
    for (const job of jobs) {
      if (clock.now() + this.#estimates.costMs(job) <= endMs) this.#runHere([job]);
      else this.#waiting.push(job);
    }
  }

  #runHere(jobs: readonly Job[]): void {
    const runs = runsOf(jobs);
    this.#accept(runs, this.#setup.runner.run(runs.map(groupOfRun)), 'TasksOnMaster');
  }
}

function groupOfRun(run: Run): Group {
  const [{ source, ask }] = run;
  return groupOf(
    source,
    ask,
    run.map(({ task }) => task),
  );
}
