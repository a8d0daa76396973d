import type { Load, Policy } from './policy.ts';

/** A width is kept until the work has fallen this far below what needed it, so it cannot flap. */
const HYSTERESIS = 1.25;

/** The fewest slaves that keep each batch within `batchMs`, given that a task cannot be split. */
function slavesFor({ peakTaskCount, peakWorkMs, slaveSpeed }: Load, batchMs: number): number {
  const taskMs = peakWorkMs / peakTaskCount / slaveSpeed;
  const tasksPerBatch = Math.max(1, Math.floor(batchMs / taskMs));
  return Math.max(1, Math.ceil(peakTaskCount / tasksPerBatch));
}

/** Invokes go out in turn, so past this width one more delays the last batch by more than it saves. */
function widestUseful({ peakWorkMs, slaveSpeed, sendMs }: Load): number {
  return sendMs > 0
    ? Math.max(1, Math.ceil(Math.sqrt(peakWorkMs / slaveSpeed / sendMs)))
    : Infinity;
}

function elastic(load: Load): number {
  const fewest = slavesFor(load, load.frameMs / 2);
  const most = slavesFor(load, load.frameMs / 2 / HYSTERESIS);
  return Math.min(Math.max(load.previousSlaves, fewest), most, widestUseful(load));
}

/** The most work that is better done in the master than sent off. */
export function masterLimitMs(load: Pick<Load, 'roundTripMs' | 'frameMs'>): number {
  // However slow an Invoke is, the master needs most of the frame for its own work.
  return Math.min(load.roundTripMs, load.frameMs / 4);
}

function thrifty(load: Load): number {
  const invokeMs = masterLimitMs(load);
  const limitMs = load.previousSlaves === 0 ? invokeMs : invokeMs / HYSTERESIS;
  return load.peakWorkMs < limitMs ? 0 : elastic(load);
}

export const POLICY_NAMES = ['elastic', 'thrifty', 'per-task', 'inline', 'fixed'] as const;

/** The name of one of the built-in {@link policies}. */
export type PolicyName = (typeof POLICY_NAMES)[number];

/** The built-in policies, for a policy of your own to build on. */
export const policies: Readonly<Record<PolicyName, Policy>> = {
  /** Always on slaves, and on as few as keep each batch under half a frame. */
  elastic,
  /** As `elastic`, but work that is cheaper than an Invoke stays in the master. */
  thrifty,
  /** One slave a task. */
  'per-task': ({ taskCount }) => taskCount,
  /** No slaves. */
  inline: () => 0,
  /** Two slaves. */
  fixed: () => 2,
};
