import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { ApiGatewayManagementApi } from '@aws-sdk/client-apigatewaymanagementapi';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { Lambda } from '@aws-sdk/client-lambda';
import { RegionInfo } from 'aws-cdk-lib/region-info';
import * as v from 'valibot';
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ENVIRONMENT } from '../../engine/contracts/environment.ts';
import { IN_LOOP, IN_REQUEST } from '../../functions/aws/client-settings.ts';
import { dynamoCalls } from '../../functions/aws/dynamo-calls.ts';
import { DynamoTable } from '../../functions/aws/dynamo-table.ts';
import { askFunction, startFunction } from '../../functions/aws/lambda-calls.ts';
import { addressOf } from '../../functions/aws/service-address.ts';
import { SignedClient, type ServiceAddress } from '../../functions/aws/signed-client.ts';
import { socketPoster } from '../../functions/aws/socket-poster.ts';
import { when, type Table } from '../../functions/store/table.ts';

type Answer = (response: ServerResponse) => void;

const heard: { method?: string; url?: string; headers: IncomingHttpHeaders; body: string }[] = [];
let answer: Answer;
let socketCount = 0;
const server = createServer((request, response) => {
  const { method, url, headers } = request;
  // The SDK would set its clock by this, which the test has stopped.
  response.sendDate = false;
  void text(request).then((body) => {
    heard.push({ method, url, headers, body });
    answer(response);
  });
}).on('connection', () => socketCount++);
await once(server.listen(0, '127.0.0.1'), 'listening');

const { port } = v.parse(v.object({ port: v.number() }), server.address());
const origin = `http://127.0.0.1:${port}`;
const caller = {
  region: 'eu-west-1',
  credentials: { accessKeyId: 'KEY', secretAccessKey: 'se/cr+et', sessionToken: 'to/k+en==' },
};

function answering(status: number, body: string, headers = {}): Answer {
  return (response) => response.writeHead(status, headers).end(body);
}

function lean(service: ServiceAddress['service'], endpoint = origin, settings = IN_LOOP) {
  return new SignedClient({ service, endpoint, ...caller }, settings);
}

function sdkConfig(endpoint = origin) {
  return { ...structuredClone(caller), endpoint, maxAttempts: 1, applyChecksum: false };
}

/** Drops the headers in which the SDK describes itself, just before it signs. */
function unbranded<
  Client extends { middlewareStack: { addRelativeTo(middleware: unknown, place: unknown): void } },
>(client: Client) {
  type Input = { request: { headers: Record<string, string> } };
  client.middlewareStack.addRelativeTo(
    (next: (input: Input) => unknown) => (input: Input) => {
      const { headers } = input.request;
      for (const name in headers) if (/^amz-sdk-|user-agent$/.test(name)) delete headers[name];
      return next(input);
    },
    { relation: 'before', toMiddleware: 'httpSigningMiddleware' },
  );
  return client;
}

async function requestOf(call: () => Promise<unknown>) {
  await call();
  expect(heard.at(-1)?.headers.authorization).toMatch(/Signature=[0-9a-f]{64}$/);
  return heard.pop();
}

beforeEach(() => {
  heard.length = 0;
  answer = answering(200, '{}');
  vi.useFakeTimers({ toFake: ['Date'] });
  vi.stubEnv('AWS_LAMBDA_FUNCTION_NAME', 'master');
  vi.stubEnv('_X_AMZN_TRACE_ID', 'Root=1-5-a;Lineage=a87bd80c:1');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});
afterAll(() => server.close().closeAllConnections());

describe("a request is the SDK's, signature included,", () => {
  it.each(['L0SM9cOFvHcCIhw=', 'a+b/c==', "!'()*~", '%3D %', 'a?b#c&d', 'ü@:', '../x'])(
    'for the connection %s',
    async (ConnectionId) => {
      const sdk = unbranded(new ApiGatewayManagementApi(sdkConfig(`${origin}/play`)));
      const poster = socketPoster(lean('execute-api', `${origin}/play`));
      const Data = '{"text":"grüß 👻"}';
      expect(await requestOf(() => poster.post(ConnectionId, Data))).toEqual(
        await requestOf(async () => sdk.postToConnection({ ConnectionId, Data })),
      );
      expect(await requestOf(() => poster.hangUp(ConnectionId))).toEqual(
        await requestOf(async () => sdk.deleteConnection({ ConnectionId })),
      );
    },
  );

  it.each(['Stack-Slave1A', 'arn:aws:lambda:eu-west-1:111111111111:function:f:$LATEST'])(
    'for the function %s',
    async (FunctionName) => {
      const sdk = unbranded(new Lambda(sdkConfig()));
      expect(await requestOf(() => askFunction(lean('lambda'), FunctionName, 'AA=='))).toEqual(
        await requestOf(() => sdk.invoke({ FunctionName, Payload: '"AA=="' })),
      );
      expect(await requestOf(() => startFunction(lean('lambda'), FunctionName, {}))).toEqual(
        await requestOf(() => sdk.invoke({ FunctionName, Payload: '{}', InvocationType: 'Event' })),
      );
    },
  );

  const key = { partition: 'mail#"ü"', sort: 'seat#1' };
  const set = { bytes: Uint8Array.of(9, 0, 255).subarray(1), B: 'text', flag: true, count: 0.5 };
  it.each<[string, (table: Table) => Promise<unknown>]>([
    ['get', (table) => table.get(key)],
    ['query', (table) => table.query(key.partition)],
    ['page', (table) => table.page(key.partition, { prefix: 's', after: 'seat', limit: 3 })],
    ['update', (table) => table.update(key, { set, only: when.below('n', 2), returns: 'after' })],
    ['delete', (table) => table.delete(key, when.exists('n'))],
  ])("for a table's %s", async (_, call) => {
    const sdk = unbranded(new DynamoDB(sdkConfig()));
    const theirs = await requestOf(() => call(new DynamoTable(sdk, 'table')));
    const table = new DynamoTable(dynamoCalls(lean('dynamodb')), 'table');
    const ours = await requestOf(() => call(table));
    expect(JSON.parse(ours?.body ?? '')).toEqual(JSON.parse(theirs?.body ?? ''));
    // The SDK writes the fields in an order of its own, and the signature covers the very bytes.
    const { 'content-type': type = '', 'x-amz-target': target } = ours?.headers ?? {};
    const headers = { 'content-type': type, 'x-amz-target': String(target) };
    const reordered = {
      method: 'POST',
      path: ours?.url ?? '',
      headers,
      body: theirs?.body,
    } as const;
    expect(await requestOf(() => lean('dynamodb').call(reordered))).toEqual(theirs);
  });
});

it.each(['us-east-1', 'eu-central-2', 'cn-north-1', 'us-gov-west-1', 'eusc-de-east-1'])(
  "the endpoints in %s are the SDK's",
  (Region) => {
    vi.stubEnv('AWS_ENDPOINT_URL', undefined);
    vi.stubEnv('AWS_REGION', Region);
    vi.stubEnv('AWS_ACCESS_KEY_ID', 'KEY');
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'secret');
    vi.stubEnv('AWS_SESSION_TOKEN', 'token');
    vi.stubEnv(ENVIRONMENT.urlSuffix, RegionInfo.get(Region).domainSuffix);
    const where = { Region, UseFIPS: false, UseDualStack: false };
    expect([addressOf('lambda').endpoint, addressOf('dynamodb').endpoint]).toEqual([
      new Lambda(sdkConfig()).config.endpointProvider(where).url.origin,
      new DynamoDB(sdkConfig()).config.endpointProvider(where).url.origin,
    ]);
    vi.stubEnv('AWS_ENDPOINT_URL', origin);
    vi.stubEnv('AWS_ENDPOINT_URL_LAMBDA', `${origin}/own`);
    expect(addressOf('lambda').endpoint).toBe(`${origin}/own`);
    expect(addressOf('dynamodb')).toMatchObject({
      endpoint: origin,
      credentials: { sessionToken: 'token' },
    });
  },
);

describe('a failure', () => {
  const post = (settings = IN_LOOP) =>
    socketPoster(lean('execute-api', origin, settings)).post('a', 'b');

  it.each([
    [400, '{"__type":"com.amazonaws.dynamodb.v20120810#ResourceNotFoundException","message":"No"}'],
    [400, '{"__type":"com.amazon.coral.service#AccessDeniedException","Message":"Not you"}'],
    [403, '{"message":"Forbidden"}', 'ForbiddenException:http://internal.amazon.com/a#b'],
    [500, '{"message":"Oops"}'],
  ])("has the SDK's name and message: %i %s", async (status, body, type?: string) => {
    answer = answering(status, body, type && { 'x-amzn-errortype': type });
    const input = { TableName: 'table', Key: {} };
    const { name, message } = await new DynamoDB(sdkConfig()).getItem(input).catch((e) => e);
    const ours = await dynamoCalls(lean('dynamodb'))
      .getItem(input)
      .catch((error) => error);
    expect([ours.name, ours.message, ours.status]).toEqual([name, message, status]);
  });

  it('is an answer if the socket has gone or Lambda throttles, but not if the function threw', async () => {
    answer = answering(410, '');
    expect(await post()).toBe('gone');
    answer = answering(429, '{"message":"Rate Exceeded."}');
    expect(await askFunction(lean('lambda'), 'f', 1)).toBe('throttled');
    answer = answering(200, '{"errorType":"Oops"}', { 'x-amz-function-error': 'Unhandled' });
    await expect(askFunction(lean('lambda'), 'f', 1)).rejects.toThrow(/f failed: .*Oops/);
  });

  it.each<[string, Answer, number]>([
    ['a 502 that is no JSON', answering(502, '<html>'), 2],
    ['a throttle', answering(400, '{"__type":"a#ThrottlingException"}'), 2],
    ['a dead socket', (response) => response.destroy(), 2],
    ['half a reply', (response) => response.write('{', () => response.destroy()), 2],
    ['a refusal', answering(403, '{}'), 1],
  ])('is never tried again in the loop, and elsewhere once at most: %s', async (_, how, tries) => {
    answer = how;
    await expect(post()).rejects.toThrow(/./);
    expect(heard.splice(0)).toHaveLength(1);
    await expect(post(IN_REQUEST)).rejects.toThrow(/./);
    expect(heard).toHaveLength(tries);
  });

  const count = (settings = IN_REQUEST, client = lean('dynamodb', origin, settings)) =>
    new DynamoTable(dynamoCalls(client), 'table').update(
      { partition: 'a', sort: 'b' },
      { add: { count: 1 }, only: when.below('count', 1) },
    );

  it.each<[string, Answer]>([
    ['a 500', answering(500, '{}')],
    ['a reset', (response) => response.destroy()],
    ['half a reply', (response) => response.write('{', () => response.destroy())],
  ])('of a write that may have landed is not turned into a refusal: %s', async (_, how) => {
    const refused = answering(400, '{"__type":"a#ConditionalCheckFailedException"}');
    answer = (response) => (heard.length === 1 ? how : refused)(response);
    await expect(count()).rejects.toThrow(/./);
    expect(heard).toHaveLength(1);
  });

  it('of a write that was throttled is tried again', async () => {
    const throttled = answering(400, '{"__type":"a#ThrottlingException"}');
    answer = (response) => (heard.length === 1 ? throttled : answering(200, '{}'))(response);
    expect(await count()).toEqual({});
    expect(heard).toHaveLength(2);
  });

  it.each([
    ['costs nothing after a freeze, even in the loop', 60_000, 'written'],
    ["is the call's own while calls go on", 50, 'ECONNRESET'],
  ])('of the sockets that were kept open %s', async (_, pauseMs, outcome) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const client = lean('dynamodb');
    const kept = new Set();
    answer = (response) => {
      kept.add(response.socket);
      response.end('{}');
    };
    await Promise.all([1, 2, 3].map(() => count(IN_LOOP, client)));
    expect(kept.size).toBe(3);

    vi.setSystemTime(Date.now() + pauseMs);
    answer = (response) => (kept.has(response.socket) ? response.destroy() : response.end('{}'));
    const written = count(IN_LOOP, client).then(() => 'written');
    expect(await written.catch((error) => error.code)).toBe(outcome);
  });

  it('comes at the timeout, and closes the socket', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const held = new Promise<ServerResponse>((resolve) => (answer = resolve));
    const failure = post().catch((error) => error.name);
    const closed = once(await held, 'close');
    vi.advanceTimersByTime(IN_LOOP.timeoutMs);
    expect(await failure).toBe('TimeoutError');
    await closed;
  });
});

it('calls in a row share one socket, also after a refusal', async () => {
  const poster = socketPoster(lean('execute-api'));
  const before = socketCount;
  for (const status of [200, 410, 200]) {
    answer = answering(status, '');
    await poster.post('a', 'b');
  }
  expect(socketCount - before).toBe(1);
});
