import { expect, test } from 'vitest';
import { controlClient } from '../../local-emulator/index.ts';
import { boot } from './support/boot.ts';
import { rawRequest } from './support/raw-request.ts';
import { lambda } from './support/resources.ts';

test('reports what the emulator itself does, and kills on request', async () => {
  const { emulator, invoke, lines, clock } = await boot(lambda('probe'));
  const control = controlClient(emulator.controlUrl);
  const reply = invoke('probe', { do: 'hang' });
  await expect.poll(lines).toContain('hanging');
  expect((await control.stats()).functions.probe).toMatchObject({ running: 1 });
  expect(await control.kill('probe')).toBe(1);
  expect((await reply).FunctionError).toBe('Unhandled');
  expect(await control.cutSockets()).toBe(0);
  expect((await control.usage()).functions.probe?.requests).toBe(1);
  expect(await control.metrics()).toEqual(emulator.metrics());
  const { series } = await control.metrics(clock.now() + 1);
  expect(series.length).toBeGreaterThan(0);
  expect(series.flatMap(({ values }) => values)).toEqual([]);
});

test('says what is wrong with a request', async () => {
  const { emulator } = await boot(lambda('probe'));
  const control = controlClient(emulator.controlUrl);
  await expect(control.kill('other')).rejects.toThrow(/404.*The stack has: probe/);
  await expect(control.metrics(NaN)).rejects.toThrow(/400.*sinceMs must be a number/);
  expect(await rawRequest(`${emulator.controlUrl}/kill/probe`)).toMatchObject({
    status: 404,
    body: expect.stringContaining('POST /kill/NAME'),
  });
  await emulator.stop();
  await expect(control.stats()).rejects.toThrow(/Is the emulator running/);
});

test.each(['controlUrl', 'awsUrl'] as const)('%s refuses other origins and hosts', async (name) => {
  const url = (await boot({})).emulator[name];
  const { port } = new URL(url);
  const isRefused = async (headers: Record<string, string>) =>
    (await rawRequest(`${url}/stats`, { headers })).body.includes('refuses other origins');
  expect(await isRefused({ origin: url })).toBe(false);
  expect(await isRefused({ host: `localhost:${port}` })).toBe(false);
  expect(await isRefused({ origin: 'https://game.example' })).toBe(true);
  expect(await isRefused({ origin: 'null' })).toBe(true);
  expect(await isRefused({ host: `game.example:${port}` })).toBe(true);
});
