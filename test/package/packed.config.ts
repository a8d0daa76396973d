import { defineConfig } from 'vitest/config';
import { TEST_SETTINGS } from '../support/test-settings.ts';

/** `npm run test:package`. It installs from the registry several times, so `npm test` leaves it out. */
export default defineConfig({
  test: {
    ...TEST_SETTINGS,
    globalSetup: ['test/support/require-browser.ts'],
    include: ['test/package/packed.slow.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
