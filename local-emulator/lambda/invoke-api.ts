import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Cloud } from '../cloud.ts';
import { decodePath, header, readBody, send, splitTarget } from '../http/messages.ts';
import type { Principal } from '../iam/principals.ts';
import { parseJson } from '../json.ts';
import { QUOTAS } from '../quotas.ts';
import { regionalArn } from '../stack/account.ts';
import type { Invocation } from './lambda-function.ts';
import type { LambdaService, Outcome } from './lambda-service.ts';
import { newTraceRoot } from './lineage.ts';

export const INVOKE_PATH = /^\/2015-03-31\/functions\/([^/]+)\/invocations(\?|$)/;

interface Reply {
  readonly status: number;
  readonly headers?: Record<string, string>;
  readonly body?: string;
}

/** Lambda's Invoke operation, on the wire. */
export class InvokeApi {
  readonly #cloud: Cloud;
  readonly #lambda: LambdaService;

  constructor(cloud: Cloud, lambda: LambdaService) {
    this.#cloud = cloud;
    this.#lambda = lambda;
  }

  async handle(request: IncomingMessage, response: ServerResponse, by: Principal): Promise<void> {
    const { clock, profile } = this.#cloud;
    const requestId = randomUUID();
    const oneWayMs = profile.delayMs('invoke') / 2;
    const type = header(request, 'x-amz-invocation-type') ?? 'RequestResponse';
    const { asyncPayloadBytes, syncPayloadBytes } = QUOTAS.lambda;
    const limit = type === 'Event' ? asyncPayloadBytes : syncPayloadBytes;
    const body = await readBody(request, limit);
    await clock.sleep(oneWayMs);
    const reply = body
      ? await this.#invoke(request, by, type, requestId, body.toString() || '{}')
      : refuse(413, 'RequestTooLargeException', `Request must be smaller than ${limit} bytes`);
    await clock.sleep(oneWayMs);
    const headers = { 'content-type': 'application/json', 'x-amzn-requestid': requestId };
    send(response, reply.status, { ...headers, ...reply.headers }, reply.body);
  }

  async #invoke(
    request: IncomingMessage,
    caller: Principal,
    type: string,
    requestId: string,
    payload: string,
  ): Promise<Reply> {
    const arn = requestedArn(request.url ?? '');
    const refusal = caller.refusal({ action: 'lambda:InvokeFunction', resource: arn });
    if (refusal) return refuse(403, 'AccessDeniedException', refusal);
    const target = this.#lambda.withArn(arn.replace(/:\$LATEST$/, ''));
    if (!target) return refuse(404, 'ResourceNotFoundException', `Function not found: ${arn}`);
    if (parseJson(payload) === undefined) {
      return refuse(
        400,
        'InvalidRequestContentException',
        'Could not parse request body into json',
      );
    }
    const traceId = header(request, 'x-amzn-trace-id') ?? newTraceRoot(this.#cloud.clock.now());
    const invocation = { requestId, payload, traceId };
    switch (type) {
      case 'DryRun':
        return { status: 204 };
      case 'Event':
        this.#lambda.enqueue(target, invocation);
        return { status: 202 };
      case 'RequestResponse':
        return invokeAndWait(request, invocation, (call) => this.#lambda.invoke(target, call));
      default:
        return refuse(400, 'InvalidParameterValueException', `Unknown invocation type: ${type}`);
    }
  }
}

async function invokeAndWait(
  request: IncomingMessage,
  invocation: Invocation,
  invoke: (invocation: Invocation) => Promise<Outcome>,
): Promise<Reply> {
  const context = header(request, 'x-amz-client-context');
  const clientContext = context && parseJson(Buffer.from(context, 'base64').toString());
  if (header(request, 'x-amz-log-type') !== 'Tail') {
    return replyTo(await invoke({ ...invocation, clientContext }));
  }
  let tail = Buffer.alloc(0);
  const onLogLine = (line: string): void => {
    tail = Buffer.concat([tail, Buffer.from(`${line}\n`)]).subarray(-QUOTAS.lambda.logTailBytes);
  };
  const reply = replyTo(await invoke({ ...invocation, clientContext, onLogLine }));
  return { ...reply, headers: { ...reply.headers, 'x-amz-log-result': tail.toString('base64') } };
}

function replyTo(outcome: Outcome): Reply {
  if (outcome.kind === 'throttled') {
    return refuse(429, 'TooManyRequestsException', 'Rate Exceeded.', { Reason: outcome.reason });
  }
  if (outcome.kind === 'recursive') {
    const message = 'Lambda has detected your function being invoked in a recursive loop.';
    return refuse(400, 'RecursiveInvocationException', message, { Message: message });
  }
  const headers = {
    'x-amz-executed-version': '$LATEST',
    ...(outcome.failed && { 'x-amz-function-error': 'Unhandled' }),
  };
  return { status: 200, headers, body: outcome.payload };
}

/** A caller may give a name, a partial ARN or a whole one, and a qualifier in two ways. */
function requestedArn(target: string): string {
  const given = decodePath(INVOKE_PATH.exec(target)?.[1] ?? '');
  const name = given.replace(/^\d{12}:function:/, '');
  const arn = given.startsWith('arn:') ? given : regionalArn('lambda', `function:${name}`);
  const { query } = splitTarget(target);
  const qualifier = query && new URLSearchParams(query).get('Qualifier');
  return qualifier ? `${arn}:${qualifier}` : arn;
}

function refuse(status: number, errorType: string, message: string, more: object = {}): Reply {
  const body = JSON.stringify({ Type: 'User', message, ...more });
  return { status, headers: { 'x-amzn-errortype': errorType }, body };
}
