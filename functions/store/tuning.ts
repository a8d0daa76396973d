import * as v from 'valibot';
import { POLICY_NAMES } from '../../engine/tasks/policies.ts';
import { itemReader } from './item.ts';

export const readTuning = itemReader('tuning', {
  /** Rises with each change, since a master's reads can come back out of order. */
  tuningRevision: v.number(),
  /** The owner has had bots take the empty seats. */
  isFilled: v.optional(v.boolean()),
  botCount: v.optional(v.number()),
  slaveCap: v.optional(v.number()),
  policy: v.optional(v.picklist(POLICY_NAMES)),
  /** Until when an operator wants the room measured. */
  watchedUntilMs: v.optional(v.number()),
});

/** What has been changed in a room since it was made. It lies among the room's mailboxes. */
export type Tuning = ReturnType<typeof readTuning>;

/** `null` puts a setting back as it was at first. */
export type TuningChange = {
  readonly [Name in Exclude<keyof Tuning, 'tuningRevision' | 'format'>]?: Tuning[Name] | null;
};
