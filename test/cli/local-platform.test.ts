import { expect, onTestFinished, test } from 'vitest';
import { startLocalPlatform, type LocalPlatformOptions } from '../../cli/local-platform.ts';
import { ENVIRONMENT } from '../../engine/contracts/environment.ts';
import { configFile, gameFiles, scratchProject } from '../infra/scratch.ts';

async function start(options: LocalPlatformOptions) {
  const platform = await startLocalPlatform(options);
  onTestFinished(() => platform.stop());
  return platform.emulator;
}

test('two platforms start at once from one project, each with its own settings', async () => {
  const directory = scratchProject({
    ...configFile({ games: ['one'], lambdaConcurrency: 15 }),
    ...gameFiles('one'),
  });
  const [usual, newAccount] = await Promise.all([
    start({ directory, policy: 'fixed', props: { roomsPerMaster: 2 } }),
    start({ directory, cloud: 'new-account' }),
  ]);

  expect(usual.environmentOf('master')).toMatchObject({
    [ENVIRONMENT.lambdaConcurrency]: '1000',
    [ENVIRONMENT.policy]: 'fixed',
    [ENVIRONMENT.roomsPerMaster]: '2',
  });
  expect(newAccount.environmentOf('master')).toMatchObject({
    [ENVIRONMENT.lambdaConcurrency]: '15',
  });
});
