import { Random } from '../../engine/game/random.ts';
import { policies } from '../../engine/tasks/policies.ts';
import { cloudProfile } from '../../local-emulator/cloud-profile.ts';
import { mean, sum } from './statistics.ts';

const FRAMES = 2000;
const FRAME_MS = 50;
const ROUND_TRIP_MS = 20;
const MAX_TASKS = 512;

export interface MeasuredCosts {
  /** What single tasks took. */
  readonly tasksMs: readonly number[];
  /** The master's own CPU for one Invoke, which it spends one Invoke after another. */
  readonly invokeMs: number;
}

/**
 * The mean time until a frame's last answer is back, with a core for each slave, tasks drawn from
 * the measured ones, and round trips from the `aws` latency model. No straggler is sent again.
 */
export function modelFrameMs(costs: MeasuredCosts, taskCount: number, slaves: number): number {
  const profile = cloudProfile('aws', 1);
  const random = new Random(1);
  const batchMs = (place: number): number => {
    const length = Math.ceil((taskCount - place) / slaves);
    const workMs = sum(Array.from({ length }, () => random.pick(costs.tasksMs)));
    return (place + 1) * costs.invokeMs + profile.delayMs('invoke') + workMs;
  };
  const width = Math.min(slaves, taskCount);
  const frameMs = (): number =>
    Math.max(...Array.from({ length: width }, (_, place) => batchMs(place)));
  return mean(Array.from({ length: FRAMES }, frameMs));
}

/** The least work a frame at which `elastic` has its answers sooner than `inline`. */
export function modelBreakEven(costs: MeasuredCosts) {
  for (let taskCount = 1; taskCount <= MAX_TASKS; taskCount++) {
    const workMs = taskCount * mean(costs.tasksMs);
    const slaves = policies.elastic({
      taskCount,
      workMs,
      peakTaskCount: taskCount,
      peakWorkMs: workMs,
      frameMs: FRAME_MS,
      roundTripMs: ROUND_TRIP_MS,
      sendMs: costs.invokeMs,
      slaveSpeed: 1,
      previousSlaves: 0,
    });
    if (modelFrameMs(costs, taskCount, slaves) < workMs) return { taskCount, workMs, slaves };
  }
  return undefined;
}
