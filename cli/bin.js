#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A checkout runs its TypeScript. An installed copy has only dist/.
const source = new URL('main.ts', import.meta.url);
if (existsSync(source)) {
  // Only tsx's ES module hooks: its CommonJS ones would scan every file of the CDK as it loads.
  const tsx = await import('tsx/esm/api').catch(() => {
    console.error("Ghostloop's dependencies are not installed. Run: npm ci");
    process.exit(1);
  });
  tsx.register();
  await import(source.href);
} else {
  await import(new URL('../dist/cli/main.js', import.meta.url).href);
}
