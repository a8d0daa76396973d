import { expect, test } from 'vitest';
import { awsError } from './support/boot.ts';
import { bootSockets } from './support/sockets.ts';

const KB = 1024;

test('a post arrives as text, and is metered in steps of 32 KB', async () => {
  const { connect, management, emulator, lines } = await bootSockets();
  const { ConnectionId, received } = await connect();
  const post = (Data: string) => management().postToConnection({ ConnectionId, Data });
  await post('é'.repeat(16 * KB));
  expect(emulator.usage()).toMatchObject({ messagesOut: 1, bytesOut: 32 * KB });
  expect(lines('warn')).toEqual([]);
  await post('x'.repeat(32 * KB + 1));
  expect(emulator.usage().messagesOut).toBe(3);
  expect(lines('warn')).toEqual([expect.stringContaining('32 KB')]);
  await expect.poll(() => received.map((text) => text[0])).toEqual(['é', 'x']);
});

test('a post may hold 128 KB of UTF-8 and nothing else', async () => {
  const { connect, management } = await bootSockets();
  const { ConnectionId } = await connect();
  const post = (Data: string | Uint8Array) => management().postToConnection({ ConnectionId, Data });
  await post('x'.repeat(128 * KB));
  await expect(post('x'.repeat(128 * KB + 1))).rejects.toMatchObject(
    awsError('PayloadTooLargeException', 413),
  );
  await expect(post(Uint8Array.of(0xff))).rejects.toThrow(/must be UTF-8/);
});

test('a client that stops reading makes posts fail with 429', async () => {
  const { connect, management } = await bootSockets();
  const { ConnectionId, socket } = await connect();
  const client = management();
  socket.pause();
  const flood = async (): Promise<void> => {
    const Data = 'x'.repeat(128 * KB);
    for (let post = 0; post < 1000; post++) await client.postToConnection({ ConnectionId, Data });
  };
  await expect(flood()).rejects.toMatchObject(awsError('LimitExceededException', 429));
  socket.terminate();
});

test('a connection can be described and deleted, and is then gone', async () => {
  const { connect, management, clock, events } = await bootSockets();
  const { ConnectionId, closed } = await connect();
  const connectedAt = new Date(clock.now());
  await clock.advance(5000);
  await management().postToConnection({ ConnectionId, Data: 'bye' });
  expect(await management().getConnection({ ConnectionId })).toMatchObject({
    ConnectedAt: connectedAt,
    LastActiveAt: new Date(clock.now()),
    Identity: { SourceIp: '127.0.0.1', UserAgent: 'phone' },
  });
  await management().deleteConnection({ ConnectionId });
  expect(await closed).toBe(1000);
  await expect(management().getConnection({ ConnectionId })).rejects.toMatchObject(
    awsError('GoneException', 410),
  );
  await expect.poll(() => events('DISCONNECT')).toHaveLength(1);
});

test('a malformed id is a 400, and an endpoint without its stage a 403', async () => {
  const { connect, management, callbackUrl } = await bootSockets();
  const { ConnectionId } = await connect();
  await expect(management().getConnection({ ConnectionId: 'odd' })).rejects.toMatchObject(
    awsError('BadRequestException', 400),
  );
  const stageless = management(undefined, callbackUrl.replace('/live', ''));
  await expect(stageless.getConnection({ ConnectionId })).rejects.toMatchObject(
    awsError('ForbiddenException', 403),
  );
});
