/** What the task manager has measured, as a frame's tasks are about to run. */
export interface Load {
  /** The tasks waiting, from all of this master's rooms. */
  readonly taskCount: number;
  /** How long they would take in the master, by what each kind has cost lately. */
  readonly workMs: number;
  /** The highest `workMs` of the last second. Deciding by it rides out a frame's ups and downs. */
  readonly peakWorkMs: number;
  /** The `taskCount` of that same frame. */
  readonly peakTaskCount: number;
  /** A frame's length, in the fastest of the rooms that wait. */
  readonly frameMs: number;
  /** The network check: what an Invoke adds to its tasks' own time. */
  readonly roundTripMs: number;
  /** The master's own time to send one Invoke, during which it can send no other. */
  readonly sendMs: number;
  /** The hardware check: 0.5 means that a slave takes twice as long as the master. */
  readonly slaveSpeed: number;
  /** What this policy answered last time; 0 at first. */
  readonly previousSlaves: number;
}

/**
 * Says over how many slaves to spread a frame's tasks; 0 runs them in the master. The task manager
 * uses fewer when there are fewer tasks, or when the account's quota would not bear so many. If
 * it throws, or gives anything but a number from 0 up, `elastic` decides that frame.
 */
export type Policy = (load: Load) => number;
