import type { Job, TaskSource } from './job.ts';

/** Guesses that hold until the first measurements. */
const FIRST_COST_MS = 0.2;
const FIRST_ROUND_TRIP_MS = 15;

/** Keeps every job's cost above zero, so that jobs too quick to time are still dealt evenly. */
const LEAST_COST_MS = 0.001;
const PEAK_WINDOW_MS = 1000;
const MEDIAN_WINDOW = 9;

/** The middle of the last few samples: it follows a step, and ignores a cold start or a pause. */
class RecentMedian {
  value: number;
  readonly #samples: number[] = [];

  constructor(guess: number) {
    this.value = guess;
  }

  add(sample: number): void {
    this.#samples.push(sample);
    if (this.#samples.length > MEDIAN_WINDOW) this.#samples.shift();
    const sorted = this.#samples.toSorted((first, second) => first - second);
    this.value = sorted[(sorted.length - 1) >> 1] ?? sample;
  }
}

/** What the task manager has learnt. Costs are in the master's milliseconds. */
export class Estimates {
  readonly roundTripMs = new RecentMedian(FIRST_ROUND_TRIP_MS);
  readonly slaveSpeed = new RecentMedian(1);
  /** By room as well as kind: the same task is dearer on a larger map. */
  readonly #costs = new WeakMap<TaskSource, Map<string, RecentMedian>>();
  #recentWork: { atMs: number; workMs: number }[] = [];

  costMs({ source, ask }: Job): number {
    return this.#costs.get(source)?.get(ask.kind)?.value ?? FIRST_COST_MS;
  }

  workMs(jobs: readonly Job[]): number {
    return jobs.reduce((sum, job) => sum + this.costMs(job), 0);
  }

  /** Notes what jobs like this one have just cost, each. */
  learnCost({ source, ask }: Job, costMs: number): void {
    const kinds = this.#costs.get(source) ?? new Map<string, RecentMedian>();
    const cost = kinds.get(ask.kind) ?? new RecentMedian(FIRST_COST_MS);
    cost.add(Math.max(costMs, LEAST_COST_MS));
    this.#costs.set(source, kinds.set(ask.kind, cost));
  }

  /** Notes a frame's work, and returns the highest of the last second. */
  peakWorkMs(workMs: number, nowMs: number): number {
    this.#recentWork = this.#recentWork.filter(
      (earlier) => earlier.atMs > nowMs - PEAK_WINDOW_MS && earlier.workMs > workMs,
    );
    this.#recentWork.push({ atMs: nowMs, workMs });
    return this.#recentWork[0]?.workMs ?? workMs;
  }
}
