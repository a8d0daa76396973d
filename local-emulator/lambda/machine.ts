import { availableParallelism } from 'node:os';
import { performance, type EventLoopUtilization } from 'node:perf_hooks';

const WINDOW_MS = 100;

/**
 * Above this share of the cores, one more thread would only slow the others. Above this share of the
 * emulator's own thread, which answers every call, it would only wait with them.
 */
const SATURATED_SHARE = 0.7;

/** The real machine, which every function shares. Its times are real, whatever clock the cloud has. */
export class Machine {
  readonly #cores = Math.max(2, availableParallelism());
  #loadingThreads = 0;
  #sample = sampleNow();
  #isSaturated = false;

  /** Loading a bundle takes a whole core. */
  get canLoad(): boolean {
    return this.#loadingThreads < this.#cores;
  }

  get isSaturated(): boolean {
    const elapsedMs = performance.now() - this.#sample.atMs;
    if (elapsedMs >= WINDOW_MS) {
      const { user, system } = process.cpuUsage(this.#sample.cpu);
      const coreShare = (user + system) / 1000 / elapsedMs / this.#cores;
      const { utilization } = performance.eventLoopUtilization(this.#sample.loop);
      this.#isSaturated = Math.max(coreShare, utilization) > SATURATED_SHARE;
      this.#sample = sampleNow();
    }
    return this.#isSaturated;
  }

  async load(loaded: Promise<void>): Promise<void> {
    this.#loadingThreads++;
    await loaded;
    this.#loadingThreads--;
  }
}

function sampleNow(): { atMs: number; cpu: NodeJS.CpuUsage; loop: EventLoopUtilization } {
  return {
    atMs: performance.now(),
    cpu: process.cpuUsage(),
    loop: performance.eventLoopUtilization(),
  };
}
