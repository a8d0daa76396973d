import { describe, expect, test } from 'vitest';
import { awsError, boot, type Booted } from './support/boot.ts';
import { SkippingClock } from './support/manual-clock.ts';
import { arnOf, lambda, policy, type Resources } from './support/resources.ts';

const EVENT = { InvocationType: 'Event' } as const;

function throttled(Reason: string): object {
  return awsError('TooManyRequestsException', 429, {
    Reason,
    Type: 'User',
    message: 'Rate Exceeded.',
  });
}

async function occupy({ invoke, stats }: Booted, name: string, count: number): Promise<void> {
  const before = stats(name)?.running ?? 0;
  for (let each = 0; each < count; each++) invoke(name, { do: 'hang' }).catch(() => {});
  await expect.poll(() => stats(name)?.running).toBe(before + count);
}

function invokeConfig(properties: object): Resources {
  const Properties = { FunctionName: { Ref: 'probe' }, ...properties };
  return { Config: { Type: 'AWS::Lambda::EventInvokeConfig', Properties } };
}

describe('throttles', () => {
  const newAccount = () => ({ cloud: 'new-account', clock: new SkippingClock() }) as const;

  test('a new account runs 10 invocations at once, over all its functions', async () => {
    const booted = await boot({ ...lambda('a'), ...lambda('b') }, newAccount());
    await occupy(booted, 'a', 9);
    await occupy(booted, 'b', 1);
    await expect(booted.invoke('b', { do: 'echo' })).rejects.toMatchObject(
      throttled('ConcurrentInvocationLimitExceeded'),
    );
    expect(booted.stats('b')).toMatchObject({ throttles: 1, invocations: 1 });
  });

  test('a new account takes 100 synchronous Invokes a second, and events besides', async () => {
    const { invoke, clock, stats } = await boot(lambda('probe'), newAccount());
    for (let call = 0; call < 100; call++) await invoke('probe', { do: 'echo' });
    await expect(invoke('probe', { do: 'echo' })).rejects.toMatchObject(
      throttled('FunctionInvocationRateLimitExceeded'),
    );
    await invoke('probe', { do: 'echo' }, EVENT);
    await expect.poll(() => stats('probe')?.invocations).toBe(101);
    await clock.advance(10);
    expect((await invoke('probe', { do: 'echo' })).StatusCode).toBe(200);
  });

  test('reserved concurrency caps a function, and a new account cannot reserve any', async () => {
    const resources = lambda('probe', { ReservedConcurrentExecutions: 1 });
    const booted = await boot(resources);
    await occupy(booted, 'probe', 1);
    await expect(booted.invoke('probe', {})).rejects.toMatchObject(
      throttled('ReservedFunctionConcurrentInvocationLimitExceeded'),
    );
    await expect(boot(resources, newAccount())).rejects.toThrow(/100 must stay unreserved/);
  });

  test('one function cannot take every thread, and an idle thread makes way', async () => {
    const booted = await boot(
      { ...lambda('a'), ...lambda('b'), ...lambda('c') },
      { threadLimit: 4 },
    );
    const refusal = throttled('ConcurrentInvocationLimitExceeded');
    await occupy(booted, 'a', 3);
    await expect(booted.invoke('a', {})).rejects.toMatchObject(refusal);
    expect(booted.lines('warn')).toEqual([expect.stringContaining('limit of 4 threads')]);
    await booted.invoke('b', { do: 'echo' });
    await occupy(booted, 'c', 1);
    await expect(booted.invoke('b', {})).rejects.toMatchObject(refusal);
  });
});

describe('an asynchronous event', () => {
  test('that fails is retried after one minute and after two more, then dropped', async () => {
    const { invoke, clock, stats, total } = await boot(lambda('probe'));
    expect((await invoke('probe', { do: 'fail' }, EVENT)).StatusCode).toBe(202);
    for (const [attempts, delayMs] of [
      [1, 60_000],
      [2, 120_000],
    ] as const) {
      await expect.poll(() => stats('probe')?.errors).toBe(attempts);
      await clock.advance(delayMs - 1);
      expect(stats('probe')?.invocations).toBe(attempts);
      await clock.advance(1);
    }
    await expect.poll(() => total('AsyncEventsDropped')).toBe(1);
    expect(stats('probe')?.invocations).toBe(3);
    expect(total('AsyncEventAge')).toBe(0 + 60_000 + 180_000);
  });

  test('is not retried if its config says so', async () => {
    const config = invokeConfig({ MaximumRetryAttempts: 0 });
    const { invoke, stats, total } = await boot({ ...lambda('probe'), ...config });
    await invoke('probe', { do: 'fail' }, EVENT);
    await expect.poll(() => total('AsyncEventsDropped')).toBe(1);
    expect(stats('probe')?.invocations).toBe(1);
  });

  test.each([
    [60_000, { invocations: 2, dropped: 0 }],
    [60_001, { invocations: 1, dropped: 1 }],
  ])('that was throttled %i ms ago runs only within its maximum age', async (ageMs, expected) => {
    const booted = await boot({
      ...lambda('probe', { ReservedConcurrentExecutions: 1 }),
      ...invokeConfig({ MaximumEventAgeInSeconds: 60 }),
    });
    await occupy(booted, 'probe', 1);
    await booted.invoke('probe', { do: 'echo' }, EVENT);
    await expect.poll(() => booted.stats('probe')?.throttles).toBe(1);
    booted.emulator.kill('probe');
    await booted.clock.advance(ageMs);
    const { invocations } = booted.stats('probe') ?? {};
    expect({ invocations, dropped: booted.total('AsyncEventsDropped') }).toEqual(expected);
  });
});

describe('loop detection', () => {
  const caller = (properties: object = {}): Resources => ({
    ...lambda('caller', properties, 'caller'),
    ...policy('caller', { Action: 'lambda:InvokeFunction', Resource: arnOf('caller') }),
  });

  test('drops the 17th run of a function in one chain of events', async () => {
    const { invoke, stats, lines } = await boot(caller());
    await invoke('caller', { left: 20, type: 'Event' });
    await expect.poll(() => stats('caller')).toMatchObject({ recursionDrops: 1, running: 0 });
    expect(stats('caller')?.invocations).toBe(16);
    expect(lines('warn')).toContainEqual(expect.stringContaining('RecursiveLoop to Allow'));
  });

  test('lets the same chain run on with Allow', async () => {
    const { invoke, stats } = await boot(caller({ RecursiveLoop: 'Allow' }));
    await invoke('caller', { left: 20, type: 'Event' });
    await expect.poll(() => stats('caller')).toMatchObject({ invocations: 21, running: 0 });
    expect(stats('caller')?.recursionDrops).toBe(0);
  });

  test('does not add siblings up, nor take a kept-alive socket for pending work', async () => {
    const { invoke, lines } = await boot(caller());
    expect((await invoke('caller', { left: 1, width: 20 })).value).toBe('reached the end');
    await invoke('caller', { left: 0 });
    expect(lines()).toEqual([]);
  });

  test('answers a synchronous caller with a 400', async () => {
    const { invoke, emulator } = await boot(lambda('probe'));
    const { accessKeyId } = emulator.credentials;
    const url = `${emulator.awsUrl}/2015-03-31/functions/${emulator.physicalName('probe')}/invocations`;
    const call = (traceId: string) =>
      fetch(url, {
        method: 'POST',
        body: '{"do":"variables"}',
        headers: {
          authorization: `AWS4-HMAC-SHA256 Credential=${accessKeyId}/`,
          'x-amzn-trace-id': traceId,
        },
      });
    let traceId = (await invoke('probe', { do: 'variables' })).value._X_AMZN_TRACE_ID;
    for (let run = 2; run <= 16; run++)
      traceId = (await (await call(traceId)).json())._X_AMZN_TRACE_ID;
    const { status, headers } = await call(traceId);
    expect([status, headers.get('x-amzn-errortype')]).toEqual([
      400,
      'RecursiveInvocationException',
    ]);
  });
});
