import { findBrowser } from './browser.ts';

/** Runs once before all tests, and has its say again after them, where it is seen. */
export default function setup() {
  if (findBrowser() !== undefined) return undefined;
  const fix = 'Put Chromium or Chrome on the PATH, or set GHOSTLOOP_BROWSER to its path.';
  if (process.env['CI'])
    throw new Error(`CI must run the browser tests, and there is no browser. ${fix}`);
  const rule = '!'.repeat(80);
  return () =>
    console.warn(`\n${rule}\nBROWSER TESTS WERE SKIPPED: no browser was found.\n${fix}\n${rule}\n`);
}
