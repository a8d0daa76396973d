import { expect, test } from 'vitest';
import { CORE_LIMIT_BYTES, measureSdk, totalOf } from '../bench/sizes.ts';

// The first playable load needs a browser, and is weighed in test/e2e/offline.test.ts.
test("the SDK's core is within its limit, with connection, codec and prediction in it", async () => {
  const { sizes, modules } = await measureSdk();
  const paths = modules.map(({ id }) => id).join('\n');
  for (const part of ['sdk/wire/link.ts', 'schema/codec.ts', 'sdk/predictor.ts'])
    expect(paths).toContain(part);
  expect(totalOf(sizes)).toBeLessThanOrEqual(CORE_LIMIT_BYTES);
});

test('importing playOffline loads no room until it is called', async () => {
  const { modules } = await measureSdk(['playOffline']);
  expect(modules.filter(({ id }) => /engine\/(room|tasks)\//.test(id))).toEqual([]);
});

test('a page holds only the routes that it calls, and no `ws`', async () => {
  const { modules } = await measureSdk(['connect', 'getLeaderboard']);
  const paths = modules.map(({ id }) => id).join('\n');
  expect(paths).toContain('api/scores.ts');
  expect(paths).not.toMatch(/api\/(accounts|friends|supervision)\.ts|node_modules\/ws\//);
});
