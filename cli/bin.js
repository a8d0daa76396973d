#!/usr/bin/env node
// Only tsx's ES module hooks: its CommonJS ones would scan every file of the CDK as it loads.
const tsx = await import('tsx/esm/api').catch(() => {
  console.error("Ghostloop's dependencies are not installed. Run: npm ci");
  process.exit(1);
});
tsx.register();
await import('./main.ts');
