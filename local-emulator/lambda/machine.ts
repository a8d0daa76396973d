import { availableParallelism } from 'node:os';

const WINDOW_MS = 100;

/** Above this share of the cores, one more thread would only slow the others. */
const SATURATED_SHARE = 0.7;

/** The real machine, which every function shares. Its times are real, whatever clock the cloud has. */
export class Machine {
  readonly #cores = Math.max(2, availableParallelism());
  #loadingThreads = 0;
  #sample = { atMs: performance.now(), cpu: process.cpuUsage() };
  #isSaturated = false;

  /** Loading a bundle takes a whole core. */
  get canLoad(): boolean {
    return this.#loadingThreads < this.#cores;
  }

  get isSaturated(): boolean {
    const elapsedMs = performance.now() - this.#sample.atMs;
    if (elapsedMs >= WINDOW_MS) {
      const { user, system } = process.cpuUsage(this.#sample.cpu);
      this.#isSaturated = (user + system) / 1000 > elapsedMs * this.#cores * SATURATED_SHARE;
      this.#sample = { atMs: performance.now(), cpu: process.cpuUsage() };
    }
    return this.#isSaturated;
  }

  async load(loaded: Promise<void>): Promise<void> {
    this.#loadingThreads++;
    await loaded;
    this.#loadingThreads--;
  }
}
