import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileWatcher } from '../../cli/dev/file-watcher.ts';
import { Rebuilder } from '../../cli/dev/rebuilder.ts';
import { scratchFolder } from '../infra/scratch.ts';

function watch() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratchFolder({ 'a.ts': '1', 'maps/a.txt': '#' });
  const at = (path: string) => join(folder, path);
  const watcher = new FileWatcher();
  for (const path of ['a.ts', 'new/b.ts', 'maps']) watcher.add(at(path));
  const builds: { signal: AbortSignal; finish: () => void }[] = [];
  watcher.start(
    new Rebuilder((signal) => new Promise((finish) => builds.push({ signal, finish }))),
  );
  const look = async (times = 3) => {
    for (let count = 0; count < times; count++) await vi.advanceTimersToNextTimerAsync();
  };
  return { at, watcher, builds, look };
}

test.each([
  ['a write', 1, (at) => writeFileSync(at('a.ts'), '22')],
  [
    'a save by renaming',
    1,
    (at) => (writeFileSync(at('a.tmp'), '2'), renameSync(at('a.tmp'), at('a.ts'))),
  ],
  ['a deletion', 1, (at) => rmSync(at('a.ts'))],
  [
    'an awaited file in a new folder',
    1,
    (at) => (mkdirSync(at('new')), writeFileSync(at('new/b.ts'), '')),
  ],
  ['a new map', 1, (at) => writeFileSync(at('maps/b.txt'), '#')],
  ["an editor's own file", 0, (at) => writeFileSync(at('maps/.a.txt.swp'), '')],
  ['a file that nothing reads', 0, (at) => writeFileSync(at('notes.md'), '')],
])('%s makes %i builds', async (_case, count, change) => {
  const { at, builds, look } = watch();
  change(at);
  await look();
  expect(builds).toHaveLength(count);
});

test('a burst of saves makes one build, and saves during it call it off for one more', async () => {
  const { at, builds, look } = watch();
  for (const text of ['22', '333', '4444']) {
    writeFileSync(at('a.ts'), text);
    await look(1);
  }
  expect(builds).toHaveLength(0);
  await look();
  for (const text of ['55555', '666666']) {
    writeFileSync(at('a.ts'), text);
    await look();
  }
  expect(builds.map(({ signal }) => signal.aborted)).toEqual([true]);
  builds[0]?.finish();
  await look();
  builds[1]?.finish();
  await look();
  expect(builds.map(({ signal }) => signal.aborted)).toEqual([true, false]);
});

test('a file that the last good build did not read is let go', async () => {
  const { at, watcher, builds, look } = watch();
  watcher.restart();
  watcher.add(at('maps'));
  watcher.dropOthers();
  writeFileSync(at('a.ts'), '22');
  await look();
  expect(builds).toHaveLength(0);
});
