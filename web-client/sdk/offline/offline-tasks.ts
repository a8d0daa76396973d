import { aiKindsOf } from '../../../engine/game/bots.ts';
import type { Clock } from '../../../engine/clock.ts';
import { traceOf } from '../../../engine/errors.ts';
import type { GameBuild } from '../../../engine/game/build.ts';
import type { Ask } from '../../../engine/room/pending-tasks.ts';
import { BatchRunner } from '../../../engine/tasks/batch-runner.ts';
import type { Allowance } from '../../../engine/tasks/invoke-budget.ts';
import type { TaskSource } from '../../../engine/tasks/job.ts';
import type { Policy } from '../../../engine/tasks/policy.ts';
import { TaskManager } from '../../../engine/tasks/task-manager.ts';
import type { WorkerSlaves } from './worker-slaves.ts';

/** No quota counts messages to workers, so this is merely more than they could answer. */
const BATCHES_PER_SECOND = 10_000;

export interface OfflineTasksSetup {
  readonly build: GameBuild;
  readonly policy: Policy;
  readonly slaves: WorkerSlaves;
  readonly clock: Clock;
  readonly onError: (trace: string) => void;
}

/** The cloud's task manager over workers. With none left, it runs the tasks in the page. */
export class OfflineTasks {
  readonly #setup: OfflineTasksSetup;
  readonly #source: TaskSource;
  readonly #manager: TaskManager;

  constructor(setup: OfflineTasksSetup, source: TaskSource) {
    const { build, policy, slaves, clock, onError } = setup;
    this.#setup = setup;
    this.#source = source;
    this.#manager = new TaskManager({
      policy: (load) => (slaves.capacity === 0 ? 0 : policy(load)),
      onPolicyError: (error) => onError(traceOf(error)),
      invoke: (batch) => slaves.invoke(batch),
      runner: new BatchRunner([build], clock),
      allowance: this.#allowance(),
      clock,
      metrics: { count() {}, sample() {} },
    });
  }

  /** Resolves when a worker has the world, or has failed to start. */
  async warmUp(): Promise<void> {
    const [kind] = aiKindsOf(this.#setup.build.rules);
    if (kind !== undefined) await this.#manager.warmUp(this.#source, kind);
  }

  /** Call once a frame. Returns how many batches went to workers. */
  run(asks: readonly Ask[]): number {
    this.#manager.budget.allowance = this.#allowance();
    this.#manager.submit(this.#source, asks);
    void this.#manager.dispatch();
    return this.#manager.fanOut;
  }

  #allowance(): Allowance {
    return { invokesPerSecond: BATCHES_PER_SECOND, concurrentInvokes: this.#setup.slaves.capacity };
  }
}
