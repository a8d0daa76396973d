import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import { cloudProfile, type Hop } from '../../local-emulator/cloud-profile.ts';
import { boot } from './support/boot.ts';
import { SkippingClock } from './support/manual-clock.ts';
import { apiAddress, httpApi, lambda, socketApi, table } from './support/resources.ts';
import { bootSockets } from './support/sockets.ts';

const SEED = 7;

function draws(hop: Hop, count: number, seed = SEED): number[] {
  const profile = cloudProfile('aws', seed);
  return Array.from({ length: count }, () => profile.delayMs(hop));
}

test.each([
  ['gatewayToLambda', 20, 100],
  ['postToConnection', 20, 100],
  ['invoke', 20, 100],
  ['dynamoDb', 7, 40],
  ['asyncStart', 73, 225],
] as const)('%s has a p50 of %i ms and a p99 of %i ms', (hop, p50Ms, p99Ms) => {
  const sorted = Float64Array.from(draws(hop, 100_000)).toSorted();
  expect((sorted[50_000] ?? 0) / p50Ms).toBeCloseTo(1, 1);
  expect((sorted[99_000] ?? 0) / p99Ms).toBeCloseTo(1, 1);
});

test('a seed fixes the delays', () => {
  expect(draws('invoke', 5)).toEqual(draws('invoke', 5));
  expect(draws('invoke', 5)).not.toEqual(draws('invoke', 5, SEED + 1));
});

test('each call waits out its own draw, half on the way there and half back', async () => {
  const clock = new SkippingClock();
  const resources = { ...socketApi(), ...table(), ...lambda('probe') };
  const booted = await bootSockets(resources, { cloud: 'aws', seed: SEED, clock });
  const model = cloudProfile('aws', SEED);
  const halves = (hop: Hop): number[] => Array(2).fill(model.delayMs(hop) / 2);
  const waits = (): number[] => clock.skippedMs.splice(0);

  const { ConnectionId } = await booted.connect();
  expect(waits()).toEqual([model.delayMs('gatewayToLambda'), 400]);
  await booted.management().postToConnection({ ConnectionId, Data: 'a' });
  expect(waits()).toEqual(halves('postToConnection'));
  await new DynamoDB(booted.sdkConfig()).scan({ TableName: 'items' });
  expect(waits()).toEqual(halves('dynamoDb'));
  await booted.invoke('probe', { do: 'echo' });
  expect(waits()).toEqual(halves('invoke').toSpliced(1, 0, 400));
  await booted.invoke('probe', { do: 'echo' }, { InvocationType: 'Event' });
  expect(waits()).toEqual(halves('invoke').toSpliced(1, 0, model.delayMs('asyncStart')));
});

test('messages overtake each other on the way to the function', async () => {
  const clock = new SkippingClock();
  const { connect, events, stats } = await bootSockets(socketApi(), {
    cloud: 'aws',
    seed: SEED,
    clock,
  });
  const { socket } = await connect();
  clock.isSkipping = false;
  const sent = ['0', '1', '2', '3', '4'];
  const timersBefore = clock.waitsMs.length;
  for (const text of sent) socket.send(text);
  // Each message sets two timers: its delay and the integration's timeout.
  await expect.poll(() => clock.waitsMs.length).toBe(timersBefore + 2 * sent.length);
  while (events('MESSAGE').length < sent.length) {
    await clock.advance(Math.min(...clock.waitsMs));
    await expect.poll(() => stats('routes')?.running).toBe(0);
  }
  const arrived: string[] = events('MESSAGE').map(({ body }) => body);
  expect(arrived).not.toEqual(sent);
  expect(arrived.toSorted()).toEqual(sent);
});

test('rttMs is spent half each way, on a socket and on the HTTP API', async () => {
  const clock = new SkippingClock();
  const { connect, management, events } = await bootSockets(socketApi(), { rttMs: 80, clock });
  const { socket, ConnectionId, received } = await connect();
  expect(clock.skippedMs.splice(0)).toEqual([40, 40]);
  socket.send('up');
  await management().postToConnection({ ConnectionId, Data: 'down' });
  await expect.poll(() => [events('MESSAGE').length, received.length]).toEqual([1, 1]);
  expect(clock.skippedMs.splice(0)).toEqual([40, 40]);

  const outputs = { ApiUrl: apiAddress('https', 'Http') };
  const { emulator } = await boot(httpApi(), { rttMs: 80, clock, outputs });
  await fetch(`${emulator.outputs.ApiUrl}/v1/any`);
  expect(clock.skippedMs).toEqual([40, 40]);
});
