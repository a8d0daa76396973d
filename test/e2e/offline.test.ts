import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { writeNotice } from '../../engine/protocol/notice.ts';
import { FIRST_LOAD_LIMIT_BYTES, measureFirstLoad, totalOf } from '../bench/sizes.ts';
import { findBrowser, launchPhone, screenshot } from '../support/browser.ts';
import { startPlatform } from '../support/platform.ts';

/** Counts the batches that workers answer. */
function countReplies() {
  window.workerReplies = 0;
  window.Worker = class extends Worker {
    constructor(url: string, options: WorkerOptions) {
      super(url, options);
      this.addEventListener('message', () => window.workerReplies++);
    }
  };
}

async function expectOfflinePlay(page: Page) {
  await page.waitForSelector('[data-status=playing][data-room=offline]');
  // The first is the warm-up's.
  await page.waitForFunction(() => window.workerReplies > 3);
}

test.skipIf(findBrowser() === undefined)(
  'the app is light, installs, and plays on the phone when the cloud refuses or is gone',
  async () => {
    const platform = await startPlatform();
    let stopping: Promise<void> | undefined;
    const stop = () => (stopping ??= platform.stop());
    const phone = await launchPhone();
    onTestFinished(() => phone.close().finally(stop));
    const { url } = platform.emulator;
    const page = await phone.newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.addInitScript(countReplies);
    const open = async (hash: string) => {
      await page.goto('about:blank');
      await page.goto(`${url}/${hash}`);
    };

    const sizes = await measureFirstLoad(page, url);
    expect([...sizes.keys()].join()).toMatch(/^\/,.*\/rules-/);
    expect([...sizes.keys()].filter((path) => /\/ai-|offline|worker/.test(path))).toEqual([]);
    expect(totalOf(sizes)).toBeLessThanOrEqual(FIRST_LOAD_LIMIT_BYTES);

    const session = await page.context().newCDPSession(page);
    expect((await session.send('Page.getAppManifest')).errors).toEqual([]);
    const obstacles = async () =>
      (await session.send('Page.getInstallabilityErrors')).installabilityErrors;
    expect(await obstacles()).toEqual([]);
    await page.goto(`${url}/config.json`);
    expect(await obstacles()).toContainEqual(expect.objectContaining({ errorId: 'no-manifest' }));
    for (const file of ['service-worker.js', 'manifest.webmanifest'])
      expect((await fetch(`${url}/${file}`)).headers.get('cache-control')).toBe('no-cache');

    await open('#/play/chase?ghosts=1');
    await page.waitForSelector('[data-ending=bad-option]');

    let isFull = true;
    await page.routeWebSocket(/ticket=/, (socket) => {
      if (isFull) socket.onMessage(() => socket.send(writeNotice('at-capacity')));
      else socket.connectToServer();
    });
    await open('#/play/chase?ghosts=64');
    await expectOfflinePlay(page);
    await page.waitForSelector('[data-ending=finished]', { timeout: 90_000 });
    await expect.poll(() => page.workers().length).toBe(0);
    await screenshot(page, 'offline-result');
    isFull = false;
    await page.getByRole('button', { name: 'Play again' }).tap();
    await page.waitForSelector('[data-status=playing]:not([data-room=offline])');

    await page.goto('about:blank');
    await stop();
    await session.send('Network.clearBrowserCache');
    await open('');
    const presets = await page
      .locator('a[href^="#/play/chase"]')
      .evaluateAll((links) => links.map((link) => link.getAttribute('href') ?? ''));
    expect(presets.join()).toMatch(/brain=hunter.*map=|map=.*brain=hunter/);
    for (const [index, hash] of presets.entries()) {
      await open(hash);
      await expectOfflinePlay(page);
      await page.getByText('not ranked').first().waitFor();
      await screenshot(page, `offline-preset-${index}`);
    }
    await open('#/room/a-friends-room');
    await page.waitForSelector('[data-ending=unreachable]');
    expect(errors).toEqual([]);
  },
  240_000,
);
