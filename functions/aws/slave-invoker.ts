import { InvokeCommand, TooManyRequestsException, type LambdaClient } from '@aws-sdk/client-lambda';
import { decodeText, encodeText } from '../../engine/schema/codec.ts';
import {
  batchReplySchema,
  batchSchema,
  type BatchReply,
  type Group,
} from '../../engine/tasks/batch.ts';

/** A payload must be JSON, so both ways it is one JSON string: the codec's bytes in base64. */
export function slaveInvoker(
  lambda: LambdaClient,
  slaveFunction: string,
): (batch: Group[]) => Promise<BatchReply | 'throttled'> {
  return async (batch) => {
    const payload = JSON.stringify(encodeText(batchSchema, batch));
    try {
      const reply = await lambda.send(
        new InvokeCommand({ FunctionName: slaveFunction, Payload: payload }),
      );
      const text = reply.Payload?.transformToString() ?? '';
      // Lambda answers 200 even when the function has crashed or timed out.
      if (reply.FunctionError !== undefined) throw new Error(`The slave failed: ${text}`);
      return decodeText(batchReplySchema, text.slice(1, -1));
    } catch (error) {
      if (error instanceof TooManyRequestsException) return 'throttled';
      throw error;
    }
  };
}
