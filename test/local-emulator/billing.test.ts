import { describe, expect, test } from 'vitest';
import { subtractUsage } from '../../local-emulator/index.ts';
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
