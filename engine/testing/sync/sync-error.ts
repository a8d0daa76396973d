import { show, type Difference } from './difference.ts';

/**
 * Why a game went out of sync, as far as the sync test can tell.
 *
 * - `random`, `clock`: the game called `Math.random`, or read the time.
 * - `schema`: a snapshot drops, changes or cannot hold a value.
 * - `shared-object`: one object stands in two places of the state.
 * - `side-effect`: `isValid`, `view` or `score` changed the room.
 * - `hidden-state`: something outside the state remembers, such as a module's variable.
 * - `task-cache`: a task's answer depends on which tasks ran before it.
 */
export type SyncCause =
  'random' | 'clock' | 'schema' | 'shared-object' | 'side-effect' | 'hidden-state' | 'task-cache';

const FIXES: Readonly<Record<SyncCause, string>> = {
  random: 'Math.random. Use room.random in the rules, and context.random in a task.',
  clock: 'the clock. Count frames with room.frame, and bound the work of a task by a count.',
  schema: 'a value that its schema does not keep. Declare it, round it, or widen the schema.',
  'shared-object':
    'one object in two places of the state, of which a snapshot makes two. Store a copy or an id.',
  'side-effect':
    'isValid, view or score changes the state or draws from room.random. They may only read.',
  'hidden-state':
    "something outside the state that changes, such as a module's variable or the world. Keep it in the state. Walking an object's keys can do this too: a snapshot puts them in the schema's order.",
  'task-cache':
    'the answer depends on the tasks that ran before it. Key the cache by all that the answer depends on, and leave the briefing and the world as they are.',
};

/** What went wrong, and where. */
export interface Finding {
  readonly frame: number;
  /** What was compared, such as "the state". */
  readonly subject: string;
  readonly difference?: Difference | undefined;
  /** Where each of the difference's two values was seen. */
  readonly sides?: readonly [string, string];
  /** Said in place of a difference. */
  readonly problem?: string;
  readonly likelyCause: SyncCause;
  /** One more sentence about the cause. */
  readonly evidence?: string | undefined;
  /** For its stack: what the game threw, or its call of something that it may not use. */
  readonly trace?: unknown;
}

export type Symptom = Omit<Finding, 'likelyCause'>;

/** What `checkSync` throws. Its message says all that its fields do, and the fix. */
export class SyncError extends Error {
  /** Always `SyncError`. */
  override readonly name = 'SyncError';
  /** The first frame that differs. 0 is the game's `setup`. */
  readonly frame: number;
  /** The first field that differs, such as `players[2].at.x`. Empty if no one field does. */
  readonly path: string;
  /** That field as it was played and as it came out the second time, if there are two values. */
  readonly values: readonly [played: unknown, again: unknown] | undefined;
  /** A guess, from what the game called and from further runs. */
  readonly likelyCause: SyncCause;

  /** For the sync test's own use. */
  constructor(
    message: string,
    facts: Pick<SyncError, 'frame' | 'path' | 'values' | 'likelyCause'>,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.frame = facts.frame;
    this.path = facts.path;
    this.values = facts.values;
    this.likelyCause = facts.likelyCause;
  }
}

export function errorOf(finding: Finding): SyncError {
  const { frame, difference, problem, likelyCause, trace } = finding;
  const values =
    difference && !problem ? ([difference.first, difference.second] as const) : undefined;
  const facts = { frame, path: difference?.path ?? '', values, likelyCause };
  return new SyncError(describe(finding), facts, trace === undefined ? {} : { cause: trace });
}

function describe(finding: Finding): string {
  const { frame, subject, difference, problem, likelyCause, evidence } = finding;
  const [here, there] = finding.sides ?? ['as played', 'when run again from a snapshot'];
  const place = difference?.path ? `${difference.path} in ${subject}` : subject;
  const what =
    problem ?? `was ${show(difference?.first)} ${here}, but ${show(difference?.second)} ${there}`;
  return [
    `Out of sync on frame ${frame}${frame === 0 ? ' (setup)' : ''}: ${place} ${what}.`,
    `Likely cause: ${FIXES[likelyCause]}`,
    ...(evidence ? [evidence] : []),
  ].join('\n');
}
