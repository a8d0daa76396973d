import { describe, expect, test } from 'vitest';
import { priceUsage, subtractUsage, type Usage } from '../../local-emulator/index.ts';
import { boot } from './support/boot.ts';
import { lambda } from './support/resources.ts';

const QUIET = { LogFormat: 'JSON', SystemLogLevel: 'WARN' };

test('a running invocation is billed up to now, and only once when it ends', async () => {
  const properties = { MemorySize: 2048, Architectures: ['arm64'] };
  const { emulator, invoke, clock, lines } = await boot(lambda('probe', properties));
  const reply = invoke('probe', { do: 'hang' });
  await expect.poll(lines).toContain('hanging');
  await clock.advance(3000);
  const earlier = emulator.usage();
  expect(earlier.functions.probe).toMatchObject({
    requests: 1,
    gbSeconds: 6,
    architecture: 'arm64',
  });
  await clock.advance(2000);
  emulator.kill('probe');
  await reply;
  await clock.advance(1000);
  expect(subtractUsage(emulator.usage(), earlier)).toMatchObject({
    elapsedMs: 3000,
    functions: { probe: { requests: 0, wallMs: 2000, gbSeconds: 4, memoryMb: 2048 } },
  });
});

test('a cold start is billed', async () => {
  const { emulator, invoke, clock, lines } = await boot(lambda('probe'), { cloud: 'aws' });
  const reply = invoke('probe', { do: 'hang' }).catch(() => {});
  await expect.poll(() => clock.waitsMs.some((waitMs) => waitMs < 400)).toBe(true);
  await clock.advance(400);
  await expect.poll(() => clock.waitsMs).toContain(400);
  await clock.advance(400);
  await expect.poll(lines).toContain('hanging');
  await clock.advance(50);
  await emulator.stop();
  await reply;
  expect(emulator.usage().functions.probe?.wallMs).toBe(450);
});

test('busy time counts work, and outlives the thread', async () => {
  const { emulator, invoke } = await boot(lambda('probe'));
  const busyMs = () => emulator.usage().functions.probe?.busyMs ?? NaN;
  await invoke('probe', { do: 'echo' });
  const warmMs = busyMs();
  await invoke('probe', { do: 'work', rounds: 1_000_000 });
  const workedMs = busyMs();
  expect(workedMs).toBeGreaterThan(warmMs);
  await invoke('probe', { do: 'exit' });
  expect(busyMs()).toBeGreaterThanOrEqual(workedMs);
});

describe('log bytes', () => {
  async function bytesOf(LoggingConfig: object, event: object): Promise<number> {
    const { emulator, invoke } = await boot(lambda('probe', { LoggingConfig }));
    await invoke('probe', { do: 'echo' });
    const before = emulator.usage().logBytes;
    await invoke('probe', event);
    return emulator.usage().logBytes - before;
  }

  test("count Lambda's own lines unless the config drops them", async () => {
    expect(await bytesOf({}, { do: 'echo' })).toBe(351);
    expect(await bytesOf({ LogFormat: 'JSON' }, { do: 'echo' })).toBe(542);
    expect(await bytesOf(QUIET, { do: 'echo' })).toBe(0);
  });

  test('count the lines that the level lets through, with their wrapping', async () => {
    const text = 'x'.repeat(100);
    expect(await bytesOf(QUIET, { do: 'stdout', text })).toBe(100 + 26);
    expect(await bytesOf(QUIET, { do: 'console', method: 'info', text })).toBe(100 + 120 + 26);
    expect(await bytesOf(QUIET, { do: 'console', method: 'debug', text })).toBe(0);
  });
});

test('an hour of eight players at 10 Hz costs what the list prices say', () => {
  const arm = { memoryMb: 1024, architecture: 'arm64', wallMs: 0, busyMs: 0, logBytes: 0 } as const;
  const usage: Usage = {
    elapsedMs: 3_600_000,
    messagesIn: 288_000,
    messagesOut: 288_000,
    connectionMinutes: 480,
    httpRequests: 1000,
    bytesOut: 2 ** 30,
    readUnits: 36_000,
    writeUnits: 288_000,
    events: 0,
    logBytes: 2 ** 29,
    functions: {
      a: { ...arm, requests: 288_000, gbSeconds: 2160 },
      b: { ...arm, architecture: 'x86_64', requests: 0, gbSeconds: 6000 },
    },
  };
  const { lines, totalUsd } = priceUsage(usage);
  expect(Object.fromEntries(lines.map(({ item, usd }) => [item, Number(usd.toFixed(5))]))).toEqual({
    'WebSocket messages in': 0.288,
    'WebSocket messages out': 0.288,
    'WebSocket connections': 0.00012,
    EventBridge: 0,
    'HTTP API': 0.001,
    'Lambda a requests': 0.0576,
    'Lambda a duration': 0.0288,
    'Lambda b requests': 0,
    'Lambda b duration': 0.1,
    'DynamoDB writes': 0.18,
    'DynamoDB reads': 0.0045,
    Logs: 0.25,
    'Data out': 0.09,
  });
  expect(totalUsd).toBeCloseTo(1.28802, 5);
  expect(priceUsage(subtractUsage(usage, usage)).totalUsd).toBe(0);
});
