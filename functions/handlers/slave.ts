import { systemClock } from '../../engine/clock.ts';
import type { GameBuild } from '../../engine/game/build.ts';
import { decodeText, encodeText } from '../../engine/schema/codec.ts';
import { BatchRunner } from '../../engine/tasks/batch-runner.ts';
import { batchReplySchema, batchSchema } from '../../engine/tasks/batch.ts';

export function createSlave(builds: readonly GameBuild[]): (event: unknown) => Promise<string> {
  const runner = new BatchRunner(builds, systemClock, Math.floor(Math.random() * 2 ** 32));
  return async (event) => {
    if (typeof event !== 'string') throw new TypeError('A slave takes a batch from a master.');
    return encodeText(batchReplySchema, runner.run(decodeText(batchSchema, event)));
  };
}
