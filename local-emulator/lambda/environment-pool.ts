import { Environment, type Blueprint } from './environment.ts';
import type { Machine } from './machine.ts';

/** So many threads of a function start however busy the machine is. */
const ASSURED_THREADS = 4;

/** If no thread has come free for this long, the calls are long ones, and waiting is no use. */
const PATIENCE_MS = 300;
const RETRY_MS = 20;

export interface Lent {
  readonly environment: Environment;
  readonly isCold: boolean;
}

/**
 * A function's execution environments. Lambda gives each new one a CPU of its own. Here a burst of
 * cold starts would slow every call and so cause more of them, so on a busy machine a call waits
 * for whichever comes first: a free thread, or the CPU to start one.
 */
export class EnvironmentPool {
  /** Every thread that has not exited yet. */
  readonly all = new Set<Environment>();
  readonly busy = new Set<Environment>();
  readonly #machine: Machine;
  readonly #blueprint: () => Blueprint;
  readonly #waiting: ((lent: Lent) => void)[] = [];
  /** The most recently used comes last and is taken first, so that spare ones age out. */
  #idle: Environment[] = [];
  #lentAtMs = 0;
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(machine: Machine, blueprint: () => Blueprint) {
    this.#machine = machine;
    this.#blueprint = blueprint;
  }

  get idleCount(): number {
    return this.#idle.length;
  }

  get waitingCount(): number {
    return this.#waiting.length;
  }

  /** Calls back at once unless the call has to wait. */
  lend(borrower: (lent: Lent) => void): void {
    this.#waiting.push(borrower);
    this.#serve();
  }

  takeBack(environment: Environment): void {
    const { cloud, revision } = this.#blueprint();
    this.busy.delete(environment);
    environment.idleSinceMs = cloud.clock.monotonicMs();
    if (environment.revision !== revision) environment.kill();
    if (environment.isAlive) this.#idle.push(environment);
    this.#serve();
  }

  /** Starts a thread ahead of the next call, unless one has the present code. */
  warm(): void {
    const { cloud, revision } = this.#blueprint();
    if ([...this.all].some((each) => each.isAlive && each.revision === revision)) return;
    const environment = this.#startThread();
    environment.idleSinceMs = cloud.clock.monotonicMs();
    this.#idle.push(environment);
  }

  /** Frees the thread that has been idle longest. */
  evictOne(): void {
    this.#idle.shift()?.kill();
  }

  evictIdleSince(oldestMs: number): void {
    while ((this.#idle[0]?.idleSinceMs ?? Infinity) <= oldestMs) this.evictOne();
  }

  /** Calls that are still waiting are never answered: their callers are being stopped too. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    const environments = [...this.all];
    for (const environment of environments) environment.kill();
    await Promise.all(environments.map(({ exited }) => exited));
  }

  #serve(): void {
    clearTimeout(this.#retry);
    while (this.#waiting.length > 0 && !this.#isStopped) {
      while (this.#idle.at(-1)?.isAlive === false) this.#idle.pop();
      const warm = this.#idle.pop();
      if (warm === undefined && !this.#mayStartThread()) {
        this.#retry = setTimeout(() => this.#serve(), RETRY_MS).unref();
        return;
      }
      const environment = warm ?? this.#startThread();
      this.busy.add(environment);
      this.#lentAtMs = performance.now();
      this.#waiting.shift()?.({ environment, isCold: warm === undefined });
    }
  }

  #mayStartThread(): boolean {
    const isNeeded =
      this.busy.size < ASSURED_THREADS || performance.now() > this.#lentAtMs + PATIENCE_MS;
    return this.#machine.canLoad && (isNeeded || !this.#machine.isSaturated);
  }

  #startThread(): Environment {
    const environment = new Environment(this.#blueprint());
    this.all.add(environment);
    void this.#machine.load(environment.loaded);
    void environment.exited.then(() => {
      this.all.delete(environment);
      this.#idle = this.#idle.filter((each) => each !== environment);
    });
    return environment;
  }
}
