import * as v from 'valibot';
import { itemReader } from './item.ts';

export const readRecall = itemReader('recall', {
  actorId: v.string(),
  /** The lock that is meant. The room may have given it up since, and taken a later one. */
  token: v.number(),
  recalledAtMs: v.number(),
});

/** Another room's request that this one give a save back. It is repeated until that has happened. */
export type Recall = ReturnType<typeof readRecall>;
