/** Invokes a function through the real SDK, `left` levels deep and `width` times at each. */
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';

const lambda = new LambdaClient({ maxAttempts: 1 });

export async function handler({ left, width = 1, type }, { functionName }) {
  if (left === 0) return 'reached the end';
  const Payload = JSON.stringify({ left: left - 1, type });
  let answer;
  for (let call = 0; call < width; call++) {
    answer = await lambda
      .send(new InvokeCommand({ FunctionName: functionName, InvocationType: type, Payload }))
      .then((reply) => JSON.parse(reply.Payload?.transformToString() || 'null'))
      .catch((error) => error.name);
  }
  return answer;
}
