import type { ViteUserConfig } from 'vitest/config';

/** What holds for every test, in `npm test` and in `npm run test:package`. */
export const TEST_SETTINGS = {
  // No core is spare for the collector's helper threads.
  execArgv: ['--single-threaded-gc'],
  // Generous, since no test measures time: they wait for conditions or own the clock.
  testTimeout: 60_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
  env: {
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  },
} satisfies ViteUserConfig['test'];
