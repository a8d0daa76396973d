import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, type Files } from '../infra/scratch.ts';
import { ROOT } from '../support/paths.ts';

const lock = (packages: object) => JSON.stringify({ packages });
const WANTED = {
  '': { version: '0.1.0' },
  'node_modules/a': { version: '2.0.0' },
  'node_modules/for-other-systems': { version: '1.0.0', optional: true },
};

function installed(version: string): Files {
  return {
    'node_modules/.package-lock.json': lock({ 'node_modules/a': { version } }),
    'node_modules/a/index.js': '',
  };
}

/** Runs the script with an `npm` that only says how it was called. */
function run(files: Files, npmExitCode = 0) {
  const cwd = scratchFolder({
    'package-lock.json': lock(WANTED),
    'bin/npm': `#!/bin/sh\necho "called with $*"\nexit ${npmExitCode}\n`,
    ...files,
  });
  chmodSync(join(cwd, 'bin/npm'), 0o755);
  const env = { PATH: `${join(cwd, 'bin')}${delimiter}${process.env['PATH']}` };
  const script = join(ROOT, 'cli/install-missing.js');
  return spawnSync(process.execPath, [script], { cwd, env, encoding: 'utf8' });
}

describe.skipIf(process.platform === 'win32')('install-missing', () => {
  test('does nothing when the installed packages match the lock file', () => {
    expect(run(installed('2.0.0'))).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  test.each<[string, Files]>([
    ['nothing is installed', {}],
    ['a version differs', installed('1.0.0')],
    ['a package is new', { 'node_modules/.package-lock.json': lock({}) }],
    ['a package was deleted', { 'node_modules/.package-lock.json': lock(WANTED) }],
  ])('runs npm ci, off standard output, when %s', (_case, files) => {
    expect(run(files)).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('called with ci'),
    });
  });

  test('fails when npm does', () => {
    expect(run({}, 1)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('npm ci failed'),
    });
  });
});
