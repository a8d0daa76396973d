import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ApiClient } from '../../web-client/sdk/index.ts';
import { scratchFolder } from '../infra/scratch.ts';
import { ROOT, TAG } from '../support/paths.ts';
import { startPlatform } from '../support/platform.ts';

function replay(...words: string[]) {
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(
      process.execPath,
      [`${ROOT}cli/bin.js`, 'replay', ...words],
      { cwd: TAG },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

it('ghostloop replay checks a match, saves it, and fails one that is edited or of other code', async () => {
  const platform = await startPlatform({ directory: TAG });
  onTestFinished(() => platform.stop());
  const match = await platform.connect(new ApiClient(platform.addresses), { options: { tags: 1 } });
  await expect.poll(() => match.status).toMatchObject({ code: 'finished' });
  const { url } = platform.emulator;
  const folder = scratchFolder({ 'empty.json': '{}' });
  const file = join(folder, 'match.json');

  // An id may start with a hyphen.
  const fetched = await replay('--url', url, '--save', file, '--json', '--', match.roomId);
  expect([fetched.status, JSON.parse(fetched.stdout)]).toMatchObject([
    0,
    { ok: true, replayed: { frames: match.moment()?.frame }, scores: [{ seat: 0, score: 1 }] },
  ]);

  const edited = (name: string, from: string | RegExp, to: string) => {
    writeFileSync(join(folder, name), readFileSync(file, 'utf8').replace(from, to));
    return join(folder, name);
  };
  const saying = (text: string) => expect.stringContaining(text);
  const results = await Promise.all([
    replay(file),
    replay(edited('state.json', /"stateHash":-?\d+/, '"stateHash":1')),
    replay(edited('code.json', new RegExp(platform.game.codeHash, 'g'), 'abc'), '--json'),
    replay(`${url}/#/watch/nothing?seat=0`),
    replay(join(folder, 'empty.json')),
    replay('someRoom'),
  ]);
  expect(results).toMatchObject([
    { status: 0, stdout: saying('ends in the recorded state') },
    { status: 1, stdout: saying('not deterministic') },
    { status: 1, stdout: saying('"code":"other-code"'), stderr: saying('version that played it') },
    { status: 1, stderr: saying('no recording of this match') },
    { status: 1, stderr: saying('is no recording') },
    { status: 1, stderr: saying('add --url') },
  ]);
}, 120_000);
