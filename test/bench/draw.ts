import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, CDPSession, Page } from 'playwright-core';
import { startLocalPlatform } from '../../cli/local-platform.ts';
import rules from '../../games/chase/rules.ts';
import { launchBrowser } from '../support/browser.ts';
import { ROOT } from '../support/paths.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { installProbe } from './draw-probe.ts';
import { quantile, sum } from './statistics.ts';

const GHOSTS = 512;
const SLOWDOWN = 4;
const BUDGET_MS = 8;

/** The countdown, and time for the first ghosts to come out. */
const WARM_UP_MS = 4500;
const MEASURE_MS = 8000;
const TURN_MS = 400;

const KEYS = ['ArrowLeft', 'ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight', 'ArrowUp'];

interface Trial {
  readonly name: string;
  readonly options: object;
  readonly holdsEffects: boolean;
  readonly leastSprites: number;
}

const crowd = rules.presets?.find(({ name }) => name === 'Crowd')?.options ?? {};
const everyGhost = { options: { ghosts: GHOSTS }, leastSprites: GHOSTS };

const TRIALS: readonly Trial[] = [
  { name: `${GHOSTS} ghosts`, ...everyGhost, holdsEffects: true },
  { name: `${GHOSTS} ghosts`, ...everyGhost, holdsEffects: false },
  { name: 'Crowd', options: crowd, leastSprites: 1, holdsEffects: true },
];

/** The script's own work on each drawn frame, in the real app, with the CPU slowed. */
export default async function run(): Promise<BenchmarkResult> {
  const platform = await startLocalPlatform({ directory: ROOT });
  const results = [];
  try {
    const browser = await launchBrowser();
    try {
      for (const trial of TRIALS)
        results.push(await measure(browser, platform.emulator.url, trial));
    } finally {
      await browser.close();
    }
  } finally {
    await platform.stop();
  }
  const headings = [
    'Match',
    'Effects',
    'Sprites',
    'Frames',
    'Mean CPU ms',
    'p50 ms',
    'p95 ms',
    'p99 ms',
  ];
  const rows = results.map(
    ({ name, effects, sprites, frames, cpuMs, p50, p95, p99, messageShare }) => [
      name,
      effects,
      sprites,
      frames,
      ...[cpuMs, p50, p95, p99].map((ms) => ms.toFixed(1)),
      `${Math.round(100 * messageShare)}%`,
    ],
  );
  const worstMs = Math.max(...results.map(({ p95 }) => p95));
  const target = `under ${BUDGET_MS} ms in 95 of 100 frames, with the CPU slowed ${SLOWDOWN} times`;
  return {
    ratios: { frameBudget: BUDGET_MS / worstMs },
    table: `${formatTable([...headings, 'Messages'], rows)}\n${formatTarget(target, worstMs < BUDGET_MS)}`,
    details: results,
  };
}

async function measure(browser: Browser, url: string, trial: Trial) {
  const { name, options, holdsEffects, leastSprites } = trial;
  const viewport = { width: 360, height: 640 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 2, isMobile: true });
  page.on('pageerror', (error) => console.error(error));
  await page.addInitScript(installProbe, holdsEffects);
  const query = Object.entries({ ...options, endless: true }).map((pair) => pair.join('='));
  await page.goto(`${url}/#/play/chase?${query.join('&')}`);
  await page.waitForSelector('main[data-status=playing]');
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate: SLOWDOWN });
  await steer(page, WARM_UP_MS);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.evaluate(() => window.probe.read());
  const startMs = await scriptMsOf(session);
  await steer(page, MEASURE_MS);
  const scriptMs = (await scriptMsOf(session)) - startMs;
  const { framesMs, messagesMs } = await page.evaluate(() => window.probe.read());
  const sprites = await page.evaluate(() => window.probe.countSprites());
  await page.close();
  if (sprites < leastSprites || messagesMs === 0)
    throw new Error(`${name} drew ${sprites} sprites, and spent ${messagesMs} ms on messages.`);
  return {
    name,
    effects: holdsEffects ? 'full' : 'as it chooses',
    sprites,
    frames: framesMs.length,
    cpuMs: scriptMs / framesMs.length,
    p50: quantile(framesMs, 0.5),
    p95: quantile(framesMs, 0.95),
    p99: quantile(framesMs, 0.99),
    /** Of all the script's time, frames and messages together. */
    messageShare: messagesMs / (messagesMs + sum(framesMs)),
  };
}

/** The thread's CPU time in all script, slowed too. Unlike a clock, it stops while others have the core. */
async function scriptMsOf(session: CDPSession): Promise<number> {
  const { metrics } = await session.send('Performance.getMetrics');
  return 1000 * (metrics.find(({ name }) => name === 'ScriptDuration')?.value ?? NaN);
}

async function steer(page: Page, durationMs: number): Promise<void> {
  const endMs = performance.now() + durationMs;
  for (let turn = 0; performance.now() < endMs; turn++) {
    await page.keyboard.press(KEYS[turn % KEYS.length] ?? '');
    await sleep(TURN_MS);
  }
}
