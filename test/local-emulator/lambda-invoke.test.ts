import { describe, expect, test, vi } from 'vitest';
import { awsError, boot } from './support/boot.ts';
import { lambda } from './support/resources.ts';

const MB = 1024 * 1024;

/** A payload of exactly this many bytes. */
function padded(bytes: number): object {
  return { do: 'thread', pad: 'x'.repeat(bytes - '{"do":"thread","pad":""}'.length) };
}

describe('Invoke', () => {
  test('returns the result, from the same environment while it is warm', async () => {
    const { invoke, stats } = await boot(lambda('probe'));
    expect(await invoke('probe', { do: 'echo', text: 'é' })).toMatchObject({
      StatusCode: 200,
      ExecutedVersion: '$LATEST',
      value: { text: 'é' },
    });
    await invoke('probe', { do: 'echo' });
    expect(stats('probe')).toMatchObject({ invocations: 2, coldStarts: 1, running: 0, errors: 0 });
  });

  test('finds a function by name or ARN, and no other', async () => {
    const { invoke } = await boot(lambda('probe', { FunctionName: 'given' }));
    const arn = 'arn:aws:lambda:us-east-1:123456789012:function:given';
    for (const FunctionName of ['given', arn, `${arn}:$LATEST`]) {
      expect((await invoke('probe', { do: 'echo' }, { FunctionName })).StatusCode).toBe(200);
    }
    for (const input of [{ FunctionName: 'other' }, { Qualifier: 'live' }]) {
      await expect(invoke('probe', {}, input)).rejects.toMatchObject(
        awsError('ResourceNotFoundException', 404),
      );
    }
  });

  test('runs nothing for a dry run or a payload that is not JSON', async () => {
    const { invoke, stats } = await boot(lambda('probe'));
    expect((await invoke('probe', {}, { InvocationType: 'DryRun' })).StatusCode).toBe(204);
    await expect(invoke('probe', {}, { Payload: 'plain' })).rejects.toMatchObject(
      awsError('InvalidRequestContentException', 400),
    );
    expect(stats('probe')?.invocations).toBe(0);
  });

  test.each([
    ['RequestResponse', 6 * MB, 200],
    ['Event', MB, 202],
  ] as const)('%s takes %i bytes and no more', async (InvocationType, limit, status) => {
    const { invoke } = await boot(lambda('probe'));
    expect((await invoke('probe', padded(limit), { InvocationType })).StatusCode).toBe(status);
    await expect(invoke('probe', padded(limit + 1), { InvocationType })).rejects.toMatchObject(
      awsError('RequestTooLargeException', 413),
    );
  });

  test('turns a result over 6,291,556 bytes into a function error', async () => {
    const { invoke } = await boot(lambda('probe'));
    expect(
      (await invoke('probe', { do: 'text', length: 6_291_554 })).FunctionError,
    ).toBeUndefined();
    const { value } = await invoke('probe', { do: 'text', length: 6_291_555 });
    expect(value.errorType).toBe('Function.ResponseSizeTooLarge');
  });

  test('gives the handler its context, and the caller the tail of the log', async () => {
    const { invoke, emulator } = await boot(lambda('probe', { Timeout: 60, MemorySize: 256 }));
    const ClientContext = btoa('{"custom":{"a":1}}');
    const { value, $metadata } = await invoke('probe', { do: 'context' }, { ClientContext });
    expect(value).toMatchObject({
      awsRequestId: $metadata.requestId,
      functionName: emulator.physicalName('probe'),
      memoryLimitInMB: '256',
      clientContext: { custom: { a: 1 } },
    });
    expect(value.remainingMs).toBeGreaterThan(0);
    expect(value.remainingMs).toBeLessThanOrEqual(60_000);
    const logged = await invoke('probe', { do: 'stdout', text: 'hello' }, { LogType: 'Tail' });
    expect(atob(logged.LogResult ?? '')).toBe('hello\n');
  });
});

describe('a failure', () => {
  test('of the handler is a 200, with a trace that points at the source', async () => {
    const { invoke, lines, stats } = await boot(lambda('probe'));
    const reply = await invoke('probe', { do: 'fail' });
    expect(reply).toMatchObject({ StatusCode: 200, FunctionError: 'Unhandled' });
    expect(reply.value).toMatchObject({ errorType: 'RangeError', errorMessage: 'out of bounds' });
    expect(reply.value.trace[1]).toMatch(/handlers\/probe\.js:\d\d:11/);
    expect(lines('error')).toEqual([expect.stringContaining('handlers/probe.js')]);
    await invoke('probe', { do: 'echo' });
    expect(stats('probe')).toMatchObject({ errors: 1, coldStarts: 1 });
  });

  test.each([
    ['exit', 'last words'],
    ['throwLater', 'RangeError: out of bounds'],
  ])('by %s ends the environment, and its last output is kept', async (action, lastOutput) => {
    const { invoke, lines, stats } = await boot(lambda('probe'));
    expect((await invoke('probe', { do: action })).value.errorType).toBe('Runtime.ExitError');
    expect(lines()[0]).toContain(lastOutput);
    expect((await invoke('probe', { do: 'echo' })).FunctionError).toBeUndefined();
    expect(stats('probe')?.coldStarts).toBe(2);
  });

  test("by filling the function's memory spares the emulator", async () => {
    const { invoke } = await boot(lambda('probe'));
    expect((await invoke('probe', { do: 'hoard' })).value.errorType).toBe('Runtime.OutOfMemory');
  });

  test('by timeout comes at the limit and not before', async () => {
    const { invoke, clock, lines, stats } = await boot(lambda('probe', { Timeout: 5 }));
    const reply = invoke('probe', { do: 'hang' });
    await expect.poll(lines).toContain('hanging');
    await clock.advance(4999);
    expect(stats('probe')?.running).toBe(1);
    await clock.advance(1);
    expect((await reply).value).toMatchObject({
      errorType: 'Sandbox.Timedout',
      errorMessage: expect.stringMatching(/Task timed out after 5\.00 seconds$/),
    });
  });

  test('by kill hits the running environments and spares the idle', async () => {
    const { invoke, emulator, lines, stats } = await boot(lambda('probe'));
    const reply = invoke('probe', { do: 'hang' });
    await expect.poll(lines).toContain('hanging');
    await invoke('probe', { do: 'echo' });
    expect(emulator.kill('probe')).toBe(1);
    expect((await reply).value.errorType).toBe('Runtime.ExitError');
    await invoke('probe', { do: 'echo' });
    expect(stats('probe')).toMatchObject({ coldStarts: 2, peakConcurrency: 2, errors: 1 });
  });
});

describe('an execution environment', () => {
  const ESM = 'export const handler = async () => "loaded";';
  const COMMON_JS = 'exports.handler = async () => (await import("node:os")) && "loaded";';
  const TYPE_MODULE = '{"type":"module"}';

  test.each([
    [{ 'asset.own/index.mjs': ESM }, 'loaded'],
    [{ 'asset.own/index.cjs': COMMON_JS }, 'loaded'],
    [{ 'asset.own/index.js': ESM, 'asset.own/package.json': TYPE_MODULE }, 'loaded'],
    [{ 'asset.own/index.js': COMMON_JS, 'package.json': TYPE_MODULE }, 'loaded'],
    [{ 'asset.own/index.js': '' }, 'Runtime.HandlerNotFound'],
    [{ 'asset.own/other.js': '' }, 'Runtime.ImportModuleError'],
    [{ 'asset.own/index.js': 'throw new TypeError()' }, 'TypeError'],
  ])('loads its code as Lambda does (%#)', async (files, outcome) => {
    const { invoke } = await boot(lambda('own', {}, 'own'), { files });
    const { value } = await invoke('own', {});
    expect(value.errorType ?? value).toBe(outcome);
  });

  test("inherits none of the user's variables", async () => {
    vi.stubEnv('AWS_PROFILE', 'private');
    const variables = { Environment: { Variables: { OWN: { Ref: 'AWS::StackName' } } } };
    const { invoke, emulator } = await boot(lambda('probe', variables));
    const { value } = await invoke('probe', { do: 'variables' });
    vi.unstubAllEnvs();
    expect(value).toMatchObject({
      OWN: 'Test',
      AWS_ENDPOINT_URL: emulator.awsUrl,
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_ACCESS_KEY_ID: expect.stringMatching(/^LOCAL/),
      AWS_SHARED_CREDENTIALS_FILE: expect.stringMatching(/no-such-file$/),
    });
    for (const name of ['AWS_PROFILE', 'HOME', 'PATH']) expect(value).not.toHaveProperty(name);
  });

  test('is reaped after five idle minutes', async () => {
    const { invoke, clock, stats } = await boot(lambda('probe'));
    for (const [idleMs, coldStarts] of [
      [0, 1],
      [299_999, 1],
      [300_000, 2],
    ] as const) {
      await clock.advance(idleMs);
      await invoke('probe', { do: 'echo' });
      expect(stats('probe')?.coldStarts).toBe(coldStarts);
    }
  });

  test('warns of work left pending, but not of a timer that is unref-ed', async () => {
    const { invoke, logs } = await boot({ ...lambda('tidy'), ...lambda('sloppy') });
    await invoke('tidy', { do: 'leaveUnrefTimer' });
    await invoke('sloppy', { do: 'leaveTimer' });
    await expect.poll(() => logs.length).toBeGreaterThan(0);
    await invoke('tidy', { do: 'echo' });
    expect(logs).toEqual([
      { functionName: 'sloppy', level: 'warn', line: expect.stringContaining('pending (Timeout)') },
    ]);
  });
});
