import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { launchPhone } from '../support/browser.ts';
import { ROOT } from '../support/paths.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { median } from './statistics.ts';

const GAMES = { tag: 'test/projects/tag/game', chase: 'games/chase' };
const TARGET_MS = 2000;
const SAVES = 5;
const RESTARTS = 3;

/** A developer plays a little between saves. */
const PLAY_MS = 1500;

interface Timing {
  /** Until the emulator runs the new build. */
  readonly builtMs: number;
  /** Until the page, on the new code, has a view from a master. */
  readonly playingMs: number;
}

export default async function reload(): Promise<BenchmarkResult> {
  const rows: (string | number)[][] = [];
  const ratios: Record<string, number> = {};
  const details: Record<string, Timing[]> = {};
  let slowestMs = 0;
  for (const [id, folder] of Object.entries(GAMES)) {
    const timings = await measure(id, folder);
    const restartMs = median(timings.restart.map(({ playingMs }) => playingMs));
    for (const [change, each] of Object.entries(timings)) {
      const playing = each.map(({ playingMs }) => playingMs);
      const figures = [
        median(each.map(({ builtMs }) => builtMs)),
        median(playing),
        Math.max(...playing),
      ];
      rows.push([id, change, ...figures.map(Math.round)]);
      details[`${id} ${change}`] = each;
      if (change === 'restart') continue;
      ratios[`${id}-${change}-toRestart`] = restartMs / median(playing);
      slowestMs = Math.max(slowestMs, median(playing));
    }
  }
  const table = [
    formatTable(['Game', 'Change', 'Built, ms', 'Playing, ms', 'Slowest, ms'], rows),
    formatTarget(
      `a page plays a save within ${TARGET_MS} ms, in the median`,
      slowestMs <= TARGET_MS,
    ),
  ].join('\n');
  return { ratios, table, details };
}

async function measure(
  id: string,
  folder: string,
): Promise<Record<'rules' | 'drawing' | 'restart', Timing[]>> {
  const directory = copyProject(folder);
  const phone = await launchPhone();
  let dev = startDev(directory);
  try {
    const page = await phone.newPage();
    await page.goto(`${await urlOf(dev)}/#/play/${id}?${id === 'chase' ? 'endless=true' : ''}`);
    await untilPlaying(page, 'undefined');
    let marks = 0;
    const time = async (
      file: string,
      count: number,
      build: () => Promise<unknown>,
    ): Promise<Timing[]> => {
      const timings: Timing[] = [];
      while (timings.length < count) {
        await sleep(PLAY_MS);
        const startMs = performance.now();
        mark(join(directory, 'game', file), file, ++marks);
        await build();
        const builtMs = performance.now() - startMs;
        await untilPlaying(page, file, marks);
        timings.push({ builtMs, playingMs: performance.now() - startMs });
      }
      return timings;
    };
    const reloaded = (): Promise<string> => nextOutput(dev, 'stderr', /^Reloaded/m);
    return {
      rules: await time('rules.ts', SAVES, reloaded),
      drawing: await time('draw.ts', SAVES, reloaded),
      restart: await time('rules.ts', RESTARTS, async () => {
        const { port } = new URL(page.url());
        await stop(dev);
        dev = startDev(directory, port);
        await urlOf(dev);
        // It fails if the page has already found the new emulator, and is reloading itself.
        await page.reload({ waitUntil: 'commit' }).catch(() => undefined);
      }),
    };
  } finally {
    await Promise.all([phone.close(), stop(dev)]);
    rmSync(directory, { recursive: true, force: true });
  }
}

function copyProject(gameFolder: string): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'ghostloop-')));
  cpSync(join(ROOT, gameFolder), join(directory, 'game'), { recursive: true });
  const maze = { labyrinth: { maze: { width: 45, height: 45, seed: 7 } } };
  const games = [{ folder: 'game', maps: gameFolder === GAMES.chase ? maze : undefined }];
  writeFileSync(
    join(directory, 'ghostloop.config.ts'),
    `export default ${JSON.stringify({ games })};`,
  );
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(ROOT, join(directory, 'node_modules', 'ghostloop'), 'junction');
  return directory;
}

/** An edit that the page shows once it has the new code. In the rules, it changes the code's hash. */
function mark(file: string, name: string, number: number): void {
  writeFileSync(
    file,
    `${readFileSync(file, 'utf8')}\nReflect.set(globalThis, '${name}', ${number});`,
  );
}

/** Only a master with the same code hash keeps a page, so a change of rules has then reached both. */
function untilPlaying(page: Page, name: string, number?: number): Promise<unknown> {
  return page.waitForFunction(
    (wanted) =>
      Reflect.get(globalThis, wanted.name) === wanted.number &&
      document.querySelector('[data-status=playing]') !== null,
    { name, number },
    { polling: 20 },
  );
}

function startDev(directory: string, port = '0'): ChildProcess {
  const flags = ['dev', '--json', '--no-limits', '--port', port];
  return spawn(process.execPath, [join(ROOT, 'cli/bin.js'), ...flags], { cwd: directory });
}

async function urlOf(dev: ChildProcess): Promise<string> {
  const { url }: { url: string } = JSON.parse(await nextOutput(dev, 'stdout', /\n/));
  return url;
}

function nextOutput(
  dev: ChildProcess,
  stream: 'stdout' | 'stderr',
  pattern: RegExp,
): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = '';
    const fail = (): void =>
      reject(new Error(`ghostloop dev ended. ${dev.stderr?.read() ?? text}`));
    const read = (chunk: Buffer): void => {
      text += chunk.toString();
      if (!pattern.test(text)) return;
      dev.off('exit', fail)[stream]?.off('data', read);
      resolve(text);
    };
    dev.once('exit', fail)[stream]?.on('data', read);
  });
}

async function stop(dev: ChildProcess): Promise<void> {
  if (dev.kill('SIGINT')) await once(dev, 'exit');
}
