import { defineConfig } from 'vitest/config';
import shared from '../../vitest.config.ts';

/** `npm run test:package`. It installs from the registry several times, so `npm test` leaves it out. */
export default defineConfig({
  test: {
    ...shared.test,
    include: ['test/package/packed.slow.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
