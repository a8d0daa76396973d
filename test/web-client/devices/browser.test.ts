import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Direction } from 'ghostloop/pathfinding';
import { findBrowser, launchBrowser, openPhone, screenshot, swipe } from '../../support/browser.ts';

const { up, right, down, left } = Direction;

const HTML = `<meta name="viewport" content="width=device-width, initial-scale=1">
  <style>button { padding: 2em; border: 4px solid red; min-width: 90px }</style>
  <body style="margin: 0">
    <main style="position: relative; height: 100vh">
      <canvas style="display: block; width: 100%; height: 100%"></canvas>
    </main>
    <input aria-label="Chat" style="position: fixed; top: 0">`;

let browser;
let script: string;

beforeAll(async () => {
  const entryPoints = [fileURLToPath(new URL('page.ts', import.meta.url))];
  const bundling = build({ entryPoints, bundle: true, write: false, logLevel: 'error' });
  browser = await launchBrowser();
  script = (await bundling).outputFiles[0].text;
});
afterAll(() => browser.close());

async function open() {
  const { page, errors } = await openPhone(browser, 'about:blank', undefined, {
    deviceScaleFactor: 2,
  });
  await page.setContent(HTML);
  await page.addScriptTag({ content: script });
  return {
    page,
    errors,
    seen: () => page.evaluate(() => window.seen),
    turn: (name, isOn) => page.evaluate((args) => window.preferences.set(...args), [name, isOn]),
  };
}

describe.skipIf(findBrowser() === undefined)('in a browser', () => {
  it('keys and swipes steer, but not keys typed in a field or with Control', async () => {
    const { page, seen } = await open();
    for (const key of ['ArrowUp', 'd', 'Control+s', 'x']) await page.keyboard.press(key);
    await swipe(page, -1, 0);
    await page.getByLabel('Chat').pressSequentially('was sad');
    await page.keyboard.press('ArrowDown');
    expect(await page.getByLabel('Chat').inputValue()).toBe('was sad');
    expect((await seen()).directions).toEqual([up, right, left]);
  });

  it('a thumb slides over the pad, upright and on its side', async () => {
    const { page, seen, turn, errors } = await open();
    const pad = page.getByRole('group', { name: 'Direction pad' });
    expect(await pad.count()).toBe(0);
    await turn('pad', true);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      session.send('Input.dispatchTouchEvent', { type, touchPoints });
    const middleOf = async (name) => {
      const { x, y, width, height } = await pad.getByRole('button', { name }).boundingBox();
      expect([width, height].map(Math.round)).toEqual([52, 52]);
      return { x: x + width / 2, y: y + height / 2 };
    };
    for (const [width, height, padX] of [
      [360, 640, 102],
      [640, 360, 468],
    ]) {
      await page.setViewportSize({ width, height });
      await expect.poll(() => pad.boundingBox()).toMatchObject({ x: padX, y: height - 166 });
      await touch('touchStart', await middleOf('Up'));
      for (const name of ['Right', 'Right', 'Down']) await touch('touchMove', await middleOf(name));
      await screenshot(page, `pad-${width}`);
      await touch('touchEnd');
    }
    await pad.getByRole('button', { name: 'Left' }).tap();
    await pad.getByRole('button', { name: 'Left' }).click();
    await pad.getByRole('button', { name: 'Up' }).evaluate((key) => key.click());
    expect((await seen()).directions).toEqual([up, right, down, up, right, down, left, left, up]);
    await turn('pad', false);
    expect([await pad.count(), errors]).toEqual([0, []]);
  });

  it("the surface follows the canvas's size, reduced motion and the overlay's switch", async () => {
    const { page, seen, turn, errors } = await open();
    await expect.poll(seen).toMatchObject({ surface: { width: 360, height: 640, isCalm: false } });
    await page.setViewportSize({ width: 640, height: 360 });
    await page.emulateMedia({ reducedMotion: 'reduce' });
    const surface = { width: 640, height: 360, pixelRatio: 2, isCalm: true };
    await expect.poll(seen).toMatchObject({ surface });
    const canvas = page.locator('canvas');
    expect(await canvas.evaluate(({ width }) => width / window.seen.surface.pixelRatio)).toBe(640);
    const opensMenu = (element) =>
      element.dispatchEvent(new Event('contextmenu', { cancelable: true }));
    expect(await canvas.evaluate(opensMenu)).toBe(false);

    await turn('overlay', true);
    await page.evaluate(() => window.life.abort());
    await turn('overlay', false);
    await page.keyboard.press('ArrowUp');
    expect(await seen()).toMatchObject({ insight: [false, true], directions: [] });
    expect(errors).toEqual([]);
  });

  it('a sound has its pitch, place and length, and no click', async () => {
    const { page } = await open();
    const render = async (...args): Promise<number[][]> =>
      JSON.parse(await page.evaluate((each) => window.render(...each), args));
    const peakOf = (samples) => Math.max(...samples.map(Math.abs));
    const tone = { wave: 'sine', hertz: 100, atMs: 100, durationMs: 201 };
    const [samples, otherSide] = await render([tone], { pitch: 2, pan: -1 });
    const heard = samples.flatMap((sample, index) => (Math.abs(sample) > 1e-4 ? index / 48 : []));
    expect(heard[0]).toBeGreaterThan(100);
    expect(heard.at(-1) - heard[0]).toBeCloseTo(201, -1);
    const rises = samples.filter((sample, index) => sample > 1e-4 && samples[index - 1] <= 1e-4);
    expect(Math.abs(rises.length - 40)).toBeLessThanOrEqual(1);
    expect(peakOf(otherSide)).toBeLessThan(1e-6);
    // A 200 Hz wave moves by 2.6% of its height from one sample to the next.
    const steps = samples.slice(1).map((sample, index) => sample - samples[index]);
    expect(peakOf(steps) / peakOf(samples)).toBeLessThan(0.03);

    const [hiss] = await render([{ ...tone, wave: 'noise', hertz: 2000, toHertz: 0 }], {});
    expect(peakOf(hiss)).toBeGreaterThan(0.02);
  });
});
