import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { configFile, scratchProject } from '../infra/scratch.ts';
import { findBrowser, launchBrowser, openPhone, screenshot } from '../support/browser.ts';
import { ROOT, startPlatform, TAG } from '../support/platform.ts';

/** The game of tag, with an edit to its rules. */
function tagWith(from: string, to: string) {
  const files = ['rules', 'ai', 'draw'].map((name) => [
    `game/${name}.ts`,
    readFileSync(`${TAG}/game/${name}.ts`, 'utf8').replace(from, to),
  ]);
  return scratchProject({ ...configFile({ games: ['game'] }), ...Object.fromEntries(files) });
}

describe.skipIf(findBrowser() === undefined)('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function open(directory: string, hash: string, serviceWorkers?: 'block') {
    const platform = await startPlatform({ directory });
    const phone = await openPhone(
      browser,
      `${platform.emulator.url}/${hash}`,
      undefined,
      serviceWorkers,
    );
    onTestFinished(() => phone.page.close().finally(() => platform.stop()));
    return { platform, ...phone };
  }
  const untilPlaying = (page: Page) => page.waitForSelector('[data-status=playing]');
  const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

  it('a player watches their match, after a chunk has failed to load', async () => {
    // A service worker would have kept the chunk.
    const { page, errors } = await open(ROOT, '#/play/chase?ghosts=64', 'block');
    await page.waitForSelector('[data-ending=finished]', { timeout: 90_000 });
    const finalReadouts = await page.textContent('header dl');
    await screenshot(page, 'watch-link');

    await page.route('**/assets/ai-*.js', (route) => route.abort(), { times: 1 });
    await page.getByRole('link', { name: 'Watch the replay' }).tap();
    await page.waitForSelector('[data-ending=load-failed]');
    await button(page, 'Reload').tap();

    await button(page, 'Pause').tap();
    const position = page.getByRole('slider', { name: 'Position' });
    await position.fill('1');
    await expect.poll(() => page.textContent('[data-readout=Lives] dd')).toBe('3');
    await position.fill('90');
    await expect.poll(() => page.textContent('.controls span')).toMatch(/^0:04 \//);
    await screenshot(page, 'watch');
    await page.getByRole('combobox', { name: 'Speed' }).selectOption('8');
    await button(page, 'Play').tap();
    await expect.poll(() => position.inputValue()).toBe(await position.getAttribute('max'));
    await expect.poll(() => page.textContent('header dl')).toBe(finalReadouts);
    expect([await page.getAttribute('main', 'data-replay'), errors]).toEqual(['playing', []]);
  }, 150_000);

  it('a page reloads itself for new rules and for a new state, and says why', async () => {
    const { platform, page, errors } = await open(TAG, '#/play/tag');
    await untilPlaying(page);
    const room = await page.getAttribute('main', 'data-room');
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    const keptReleases = () => page.evaluate(() => caches.keys());
    const [firstRelease] = await keptReleases();
    let loads = 0;
    page.on('load', () => loads++);

    await platform.redeploy({ directory: tagWith('off the field', 'out of bounds') });
    await page.getByText('The game was updated, so the page reloaded.').waitFor();
    await untilPlaying(page);
    expect([await page.getAttribute('main', 'data-room'), loads]).toEqual([room, 1]);
    await expect.poll(keptReleases, { timeout: 30_000 }).not.toContain(firstRelease);
    expect(await keptReleases()).toHaveLength(1);

    // Or the second reload would wait for the site to catch up.
    await page.evaluate(() => sessionStorage.clear());
    await platform.redeploy({ directory: tagWith('tagged: t.int({ min: 0 })', 'tagged: t.int()') });
    await expect.poll(() => loads).toBe(2);
    expect(await page.textContent('[data-ending=game-changed]')).toMatch(/had to end.*Column/);
    await button(page, 'Play again').tap();
    await untilPlaying(page);
    expect(await page.getAttribute('main', 'data-room')).not.toBe(room);

    const redialled = page.waitForEvent('websocket');
    await page.evaluate(() => dispatchEvent(new Event('online')));
    await redialled;
    await untilPlaying(page);
    expect([loads, errors]).toEqual([2, []]);
  }, 150_000);
});
