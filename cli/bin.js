#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A project's own files are TypeScript, as is all of a checkout.
// Only tsx's ES module hooks: its CommonJS ones would scan every file of the CDK as it loads.
const tsx = await import('tsx/esm/api').catch(() => {
  console.error("Ghostloop's dependencies are not installed. Run: npm ci");
  process.exit(1);
});
tsx.register();
const source = new URL('main.ts', import.meta.url);
const compiled = new URL('../dist/cli/main.js', import.meta.url);
await import((existsSync(source) ? source : compiled).href);
