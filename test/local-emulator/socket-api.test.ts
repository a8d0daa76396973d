import { describe, expect, test } from 'vitest';
import { watchFrameSizes } from '../../local-emulator/api-gateway/frame-sizes.ts';
import { socketApi } from './support/resources.ts';
import { bootSockets, dial } from './support/sockets.ts';

const KB = 1024;
const MINUTE_MS = 60_000;
const replying = (reply: object) => `?reply=${encodeURIComponent(JSON.stringify(reply))}`;
const messagesOf = (received: string[]) => received.map((text) => JSON.parse(text).message);

describe('events', () => {
  test('have the shapes that AWS gives them', async () => {
    const { connect, events } = await bootSockets();
    const { socket, ConnectionId } = await connect('?ticket=a&ticket=b');
    socket.send('hello');
    await expect.poll(() => events('MESSAGE')).toHaveLength(1);
    socket.close(4000, 'bye');
    await expect.poll(() => events('DISCONNECT')).toHaveLength(1);

    expect(ConnectionId).toMatch(/^[\w-]{15}=$/);
    expect(events('CONNECT')[0]).toMatchObject({
      headers: { 'User-Agent': 'phone', 'X-Forwarded-For': '127.0.0.1' },
      queryStringParameters: { ticket: 'b' },
      multiValueQueryStringParameters: { ticket: ['a', 'b'] },
      requestContext: {
        routeKey: '$connect',
        stage: 'live',
        identity: { sourceIp: '127.0.0.1', userAgent: 'phone' },
        requestTime: expect.stringMatching(/^\d\d\/\w{3}\/\d{4}:\d\d:\d\d:\d\d \+0000$/),
      },
    });
    expect(events('MESSAGE')[0]).toEqual({
      body: 'hello',
      isBase64Encoded: false,
      requestContext: expect.objectContaining({ routeKey: '$default', connectionId: ConnectionId }),
    });
    expect(events('DISCONNECT')[0].requestContext).toMatchObject({
      disconnectStatusCode: 4000,
      disconnectReason: 'bye',
    });
    await connect();
    expect(events('CONNECT')[1]).not.toHaveProperty('queryStringParameters');
  });

  test('follow the selection expression, and only a route with a response answers', async () => {
    const Properties = { RouteId: { Ref: 'SocketRoute2' } };
    const { connect, events, stats } = await bootSockets({
      ...socketApi({ routes: ['$connect', 'tell', 'ask'] }),
      Response: { Type: 'AWS::ApiGatewayV2::RouteResponse', Properties },
    });
    const { socket, received } = await connect();
    socket.send('{"action":"tell"}');
    await expect.poll(() => stats('routes')).toMatchObject({ invocations: 2, running: 0 });
    socket.send('{"action":"$connect"}');
    socket.send('{"action":"ask"}');
    await expect.poll(() => received).toEqual([expect.stringContaining('"Forbidden"'), 'handled']);
    const routeKeys = events('MESSAGE').map(({ requestContext }) => requestContext.routeKey);
    expect(routeKeys).toEqual(['tell', 'ask']);
  });
});

describe('the handshake', () => {
  test.each([
    [replying({ statusCode: 401, body: 'used ticket' }), 401, 'used ticket'],
    [replying({}), 502, 'Internal server error'],
    ['?do=fail', 502, 'Internal server error'],
    ['-other-stage', 403, 'Forbidden'],
    [`?long=${'x'.repeat(4096)}`, 414, 'Too Large'],
  ])('is refused with a status and a body (%#)', async (suffix, status, body) => {
    const { socketUrl, emulator } = await bootSockets();
    const refusal = await dial(socketUrl + suffix).handshake;
    expect(refusal).toEqual({ status, body: expect.stringContaining(body) });
    expect(emulator.stats().openSockets).toBe(0);
  });

  test('stays pending during $connect, when a post gets 410, for at most 29 s', async () => {
    const { socketUrl, events, management, clock } = await bootSockets();
    const { socket, handshake } = dial(`${socketUrl}?do=hang`);
    await expect.poll(() => events('CONNECT')).toHaveLength(1);
    await clock.advance(28_999);
    const ConnectionId = events('CONNECT')[0].requestContext.connectionId;
    await expect(
      management().postToConnection({ ConnectionId, Data: 'early' }),
    ).rejects.toMatchObject({
      name: 'GoneException',
    });
    expect(socket.readyState).toBe(socket.CONNECTING);
    await clock.advance(1);
    expect((await handshake).status).toBe(504);
  });

  test('agrees to a subprotocol only if the handler picks one', async () => {
    const { socketUrl } = await bootSockets();
    expect((await dial(socketUrl, ['a']).handshake).body).toBe('Server sent no subprotocol');
    const reply = { statusCode: 200, headers: { 'Sec-WebSocket-Protocol': 'b' } };
    const { socket, handshake } = dial(socketUrl + replying(reply), ['a', 'b']);
    await handshake;
    expect(socket.protocol).toBe('b');
  });
});

describe('an error envelope', () => {
  test('reports a handler that throws or overruns, and the socket stays open', async () => {
    const { connect, clock, events } = await bootSockets();
    const { socket, received, ConnectionId } = await connect();
    socket.send('fail');
    await expect.poll(() => received).toHaveLength(1);
    expect(JSON.parse(received[0] ?? '')).toEqual({
      message: 'Internal server error',
      connectionId: ConnectionId,
      requestId: events('MESSAGE')[0].requestContext.requestId,
    });
    socket.send('hang');
    await expect.poll(() => events('MESSAGE')).toHaveLength(2);
    await clock.advance(29_000);
    await expect.poll(() => messagesOf(received)).toContain('Endpoint request timed out');
  });

  test('reports a route that has no invoke permission', async () => {
    const { connect, lines, stats } = await bootSockets(socketApi({ unpermitted: ['$default'] }));
    const { socket, received } = await connect();
    socket.send('hello');
    await expect.poll(() => messagesOf(received)).toEqual(['Internal server error']);
    expect(lines('warn')).toEqual([expect.stringMatching(/Permission.*live\/\$default/)]);
    expect(stats('routes')?.invocations).toBe(1);
  });

  test("reports a message beyond the stage's throttle; a handshake gets 429", async () => {
    const booted = await bootSockets(socketApi({ throttle: { rate: 1, burst: 2 } }));
    const { socket, received } = await booted.connect();
    await booted.connect();
    expect((await dial(booted.socketUrl).handshake).status).toBe(429);
    for (const text of ['1', '2', '3']) socket.send(text);
    await expect.poll(() => messagesOf(received)).toEqual(['Too Many Requests']);
    await booted.clock.advance(1000);
    socket.send('4');
    const bodies = (): string[] => booted.events('MESSAGE').map(({ body }) => body);
    await expect.poll(() => bodies().toSorted()).toEqual(['1', '2', '4']);
  });
});

describe('the gateway closes a socket', () => {
  test('with 1003 for a binary frame', async () => {
    const { connect, events } = await bootSockets();
    const { socket, closed } = await connect();
    socket.send(Buffer.from('binary'));
    expect(await closed).toBe(1003);
    await expect
      .poll(() => events('DISCONNECT')[0]?.requestContext.disconnectStatusCode)
      .toBe(1003);
    expect(events('MESSAGE')).toEqual([]);
  });

  test.each([
    ['a frame over 32 KB', [32 * KB], [32 * KB + 1]],
    ['a message over 128 KB', Array(4).fill(32 * KB), [...Array(4).fill(32 * KB), 1]],
  ])('with 1009 for %s', async (_case, largest: number[], tooLarge: number[]) => {
    const { connect, events, emulator } = await bootSockets();
    const { socket, closed } = await connect();
    for (const frames of [largest, tooLarge]) {
      frames.forEach((bytes, at) =>
        socket.send('x'.repeat(bytes), { fin: at === frames.length - 1 }),
      );
    }
    expect(await closed).toBe(1009);
    await expect.poll(() => events('MESSAGE')).toHaveLength(1);
    expect(emulator.usage().messagesIn).toBe(largest.length);
  });

  test('with 1001 after 10 idle minutes', async () => {
    const { connect, clock, emulator } = await bootSockets();
    const { closed } = await connect();
    await clock.advance(10 * MINUTE_MS - 1);
    expect(emulator.stats().openSockets).toBe(1);
    await clock.advance(1);
    expect(await closed).toBe(1001);
  });

  test('with 1001 after 2 hours, however busy', async () => {
    const { connect, clock, emulator, management } = await bootSockets();
    const { closed, ConnectionId } = await connect();
    for (let minutes = 0; minutes < 120; minutes += 8) {
      await management().postToConnection({ ConnectionId, Data: 'alive' });
      await clock.advance(8 * MINUTE_MS);
    }
    expect(await closed).toBe(1001);
    await clock.advance(MINUTE_MS);
    expect(emulator.usage().connectionMinutes).toBe(120);
  });

  test('with no close frame when sockets are cut', async () => {
    const { connect, emulator, events } = await bootSockets();
    const { closed } = await connect();
    expect(emulator.cutSockets()).toBe(1);
    expect(await closed).toBe(1006);
    await expect
      .poll(() => events('DISCONNECT')[0]?.requestContext.disconnectStatusCode)
      .toBe(1006);
  });
});

test('frame sizes are read wherever the stream is split', () => {
  const frame = (length: number[], bytes: number) => [
    0x81,
    ...length,
    ...Array(4 + bytes).fill(0xff),
  ];
  const stream = Buffer.from([
    ...frame([0x80], 0),
    ...frame([0xfe, 1, 0], 256),
    ...frame([0xff, 0, 0, 0, 0, 0, 1, 0, 0], 65_536),
    ...frame([0x85], 5),
  ]);
  for (const chunkBytes of [1, 7, stream.length]) {
    const sizes: number[] = [];
    const watch = watchFrameSizes((bytes) => sizes.push(bytes));
    for (let at = 0; at < stream.length; at += chunkBytes)
      watch(stream.subarray(at, at + chunkBytes));
    expect(sizes).toEqual([0, 256, 65_536, 5]);
  }
});
