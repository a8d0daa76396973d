import type { Infer } from '../schema/schema.ts';
import { t } from '../schema/t.ts';

const COUNT = t.int({ min: 0 });

/** Each names the item that it writes, so writing it again changes nothing. */
export const effectSchema = t.union({
  result: t.struct({ number: COUNT, actorId: t.string(), score: t.int() }),
  journalChunk: t.struct({
    number: COUNT,
    codeHash: t.string(),
    bytes: t.bytes({ maxLength: 2 ** 20 }),
  }),
  journalEnd: t.struct({ chunkCount: COUNT, frames: COUNT, stateHash: COUNT }),
});

/** Something that must outlive the room. It stays in the checkpoint until it is written. */
export type Effect = Infer<typeof effectSchema>;

export const effectsSchema = t.struct({ resultCount: COUNT, unwritten: t.list(effectSchema) });

export type Effects = Infer<typeof effectsSchema>;

export function addResult(effects: Effects, actorId: string, score: number | undefined): void {
  if (score === undefined) return;
  effects.unwritten.push({
    kind: 'result',
    value: { number: ++effects.resultCount, actorId, score },
  });
}
