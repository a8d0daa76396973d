import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findBrowser, launchBrowser, openPhone, screenshot, swipe } from '../support/browser.ts';
import { startPlatform, type TestPlatform } from '../support/platform.ts';

describe.skipIf(findBrowser() === undefined)('in a browser', () => {
  let platform: TestPlatform;
  let browser: Browser;

  beforeAll(async () => {
    [platform, browser] = await Promise.all([startPlatform(), launchBrowser()]);
  });
  afterAll(async () => {
    await browser.close();
    await platform.stop();
  });

  const open = (hash: string) => openPhone(browser, `${platform.emulator.url}/${hash}`);
  const untilPlaying = (page: Page) => page.waitForSelector('[data-status=playing]');
  const readout = async (page: Page, label: string) =>
    Number(await page.textContent(`[data-readout=${label}] dd`));

  /** A runner that nobody steers stops at the first wall, having eaten this much. */
  const UNSTEERED_SCORE = 20;

  it('two phones play one match, by swipe and by keyboard', async () => {
    const first = await open('#/play/chase?endless=true');
    await untilPlaying(first.page);
    const second = await open('#/play/chase?endless=true');
    await untilPlaying(second.page);
    expect(await second.page.getAttribute('main', 'data-room')).toBe(
      await first.page.getAttribute('main', 'data-room'),
    );
    await expect.poll(() => readout(second.page, 'P1')).toBe(UNSTEERED_SCORE);
    await expect.poll(() => readout(first.page, 'P2')).toBe(UNSTEERED_SCORE);

    // Each sees the other's score rise. Repeated, since a runner that is caught starts afresh.
    const afterSwipe = () => swipe(first.page, 0, -1).then(() => readout(second.page, 'P1'));
    await expect.poll(afterSwipe, { interval: 300 }).toBeGreaterThan(UNSTEERED_SCORE);
    const afterKey = () =>
      second.page.keyboard.press('ArrowUp').then(() => readout(first.page, 'P2'));
    await expect.poll(afterKey, { interval: 300 }).toBeGreaterThan(UNSTEERED_SCORE);

    const picture = () => first.page.evaluate(() => document.querySelector('canvas')?.toDataURL());
    await expect.poll(picture).not.toBe(await picture());
    await screenshot(first.page, 'phone-1');
    await screenshot(second.page, 'phone-2');
    expect([...first.errors, ...second.errors, ...platform.problems]).toEqual([]);
    await Promise.all([first.page.close(), second.page.close()]);
  });

  it('a reload returns to the same seat and score, and a second tab takes the seat', async () => {
    const { page } = await open('#/play/chase?endless=true&ghosts=2');
    await untilPlaying(page);
    await expect.poll(() => readout(page, 'You')).toBe(UNSTEERED_SCORE);
    const room = await page.getAttribute('main', 'data-room');
    await page.reload();
    await untilPlaying(page);
    expect([await page.getAttribute('main', 'data-room'), await readout(page, 'You')]).toEqual([
      room,
      UNSTEERED_SCORE,
    ]);

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await untilPlaying(tab);
    expect(await page.textContent('[data-ending=replaced] p')).toContain('somewhere else');
    await screenshot(page, 'replaced');
    await page.context().close();
  });

  it('goes from the home screen to the end of a match, and on to the next', async () => {
    const { page, errors } = await open('');
    await screenshot(page, 'home');
    await page.getByRole('link', { name: /Play/ }).tap();
    await untilPlaying(page);
    await page.evaluate(() => (location.hash = '#/play/chase?ghosts=64'));
    await page.waitForSelector('[data-ending=finished]', { timeout: 90_000 });
    await screenshot(page, 'finished');
    await page.getByRole('button', { name: 'Play again' }).tap();
    await untilPlaying(page);
    expect(await readout(page, 'Lives')).toBe(3);
    expect(errors).toEqual([]);
    await page.close();
  }, 120_000);

  it('says what is wrong with an address, as text', async () => {
    const { page } = await open('#/play/chase?ghosts=<b>9</b>');
    expect(await page.textContent('[data-ending=bad-option] p')).toContain(
      'from 2 to 4096, not "<b>9</b>"',
    );
    await page.close();
  });
});
