import { decodeText, encodeText } from '../../engine/schema/codec.ts';
import {
  batchReplySchema,
  batchSchema,
  type BatchReply,
  type Group,
} from '../../engine/tasks/batch.ts';
import { askFunction } from './lambda-calls.ts';
import type { SignedClient } from './signed-client.ts';

/** A payload must be JSON, so both ways it is one JSON string: the codec's bytes in base64. */
export function slaveInvoker(
  lambda: SignedClient,
  slaveFunction: string,
): (batch: Group[]) => Promise<BatchReply | 'throttled'> {
  return async (batch) => {
    const reply = await askFunction(lambda, slaveFunction, encodeText(batchSchema, batch));
    return reply === 'throttled' ? reply : decodeText(batchReplySchema, String(reply.answer));
  };
}
