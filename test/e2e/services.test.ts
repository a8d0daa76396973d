import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { localOperatorLink } from '../../cli/dev/local-operator.ts';
import { findBrowser, launchBrowser, openPhone, screenshot } from '../support/browser.ts';
import { startPlatform, type TestPlatform } from '../support/platform.ts';

const NICKNAME = '<img src=x>李';
const LINE = '<script>alert(1)</script><b>hi</b>';

describe.skipIf(findBrowser() === undefined)('the services in a browser', () => {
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
  const go = (page: Page, hash: string) => page.evaluate((to) => void (location.hash = to), hash);
  const press = (page: Page, name: string | RegExp) =>
    page.getByRole('button', { name, exact: true }).first().click();

  /** Waits until the text is shown as it was typed, and checks that none of it became markup. */
  async function expectAsText(page: Page, text: string, name: string) {
    await page.getByText(text).first().waitFor();
    expect(await page.locator('img[src=x], body script, bdi b').count()).toBe(0);
    await screenshot(page, name);
  }

  it('two players meet, talk, befriend each other and are ranked, with markup in a nickname', async () => {
    const [host, guest] = await Promise.all([open('#/account'), open('#/join')]);
    await press(host.page, 'Continue as a guest');
    await host.page.getByLabel(/Nickname in/).fill(NICKNAME);
    await press(host.page, 'Save nickname');
    await host.page.getByText('Saved.').waitFor();
    await expectAsText(host.page, NICKNAME, 'account');

    await go(host.page, '#/rooms/chase');
    await host.page.getByLabel('Start').waitFor();
    await screenshot(host.page, 'rooms');
    await press(host.page, 'Create a room');
    const code = () => host.page.textContent('[data-room-code]');
    await expect.poll(code).toMatch(/^[A-Z]{6}$/);
    await guest.page.getByLabel('Room code').fill(` ${(await code())?.toLowerCase()}`);
    await press(guest.page, 'Join');
    await expectAsText(guest.page, NICKNAME, 'waiting');
    expect(await guest.page.getByRole('button', { name: 'Start', exact: true }).count()).toBe(0);

    await press(host.page, /^Chat/);
    await host.page.getByLabel('Message').fill(LINE);
    await press(host.page, 'Send');
    await press(guest.page, 'Chat, 1 unread');
    await expectAsText(guest.page, LINE, 'chat');
    await press(guest.page, 'Players');
    await press(guest.page, 'Add friend');
    await guest.page.getByText('Request sent').waitFor();
    await press(host.page, 'Players');
    await press(host.page, 'Accept');
    await host.page.getByText('Friend', { exact: true }).waitFor();
    for (const { page } of [host, guest]) await page.keyboard.press('Escape');

    await press(host.page, 'Start');
    await expect.poll(() => guest.page.textContent('[data-readout=P1] dd')).toBe('20');
    await screenshot(guest.page, 'playing');
    await go(guest.page, '#/friends');
    await guest.page.getByText('Playing Maze chase').waitFor();
    await expectAsText(guest.page, NICKNAME, 'friends');

    const operatorUrl = await localOperatorLink(platform.emulator);
    const operator = await openPhone(browser, operatorUrl, { width: 900, height: 640 });
    await press(operator.page, 'Players');
    await expectAsText(operator.page, NICKNAME, 'console-players');
    await press(operator.page, 'Rooms');
    await press(operator.page, 'Stop');
    await screenshot(operator.page, 'console-rooms');
    await press(operator.page, 'Yes, stop');
    await host.page.waitForSelector('[data-ending=stopped]');
    await press(operator.page, 'Audit log');
    await expectAsText(operator.page, '/stop', 'console-audit');
    await press(operator.page, 'Usage');
    await operator.page.getByRole('table').waitFor();
    await screenshot(operator.page, 'console-usage');

    await go(guest.page, '#/scores/chase');
    await expectAsText(guest.page, NICKNAME, 'scores');
    expect([host, guest, operator].flatMap(({ errors }) => errors)).toEqual([]);
    expect(platform.problems).toEqual([]);
  }, 180_000);

  it('a guest adds a login, and signs in on a second device', async () => {
    const [first, second] = await Promise.all([open('#/account'), open('#/account')]);
    await press(first.page, 'Continue as a guest');
    await first.page.getByText('User id').waitFor();
    await first.page.getByLabel('Login').fill('Player One');
    await first.page.getByLabel(/New password/).fill('a long password');
    await press(first.page, 'Save login');
    await press(first.page, 'I have saved it');

    await second.page.getByLabel('Login').fill(' player  ONE ');
    await second.page.getByLabel('Password').fill('a long password');
    await press(second.page, 'Sign in now');
    await expectAsText(second.page, 'Signed in as', 'signed-in');
    const idOf = ({ page }: typeof first) => page.getByText('User id').textContent();
    expect(await idOf(second)).toBe(await idOf(first));
  });
});
