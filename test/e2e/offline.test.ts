import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { writeNotice } from '../../engine/protocol/notice.ts';
import { FIRST_LOAD_LIMIT_BYTES, measureFirstLoad, totalOf } from '../bench/sizes.ts';
import { findBrowser, launchBrowser, openPhone, screenshot } from '../support/browser.ts';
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
    const browser = await launchBrowser();
    onTestFinished(() => browser.close().finally(stop));
    const { url } = platform.emulator;
    const { page, errors } = await openPhone(browser, 'about:blank');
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
    const { installabilityErrors } = await session.send('Page.getInstallabilityErrors');
    // Each of a test's phones is a private window.
    expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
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
    for (const brain of ['classic', 'hunter']) {
      await open(`#/play/chase?brain=${brain}`);
      await expectOfflinePlay(page);
      await screenshot(page, `offline-${brain}`);
    }
    await open('#/room/a-friends-room');
    await page.waitForSelector('[data-ending=unreachable]');
    expect(errors).toEqual([]);
  },
  240_000,
);
