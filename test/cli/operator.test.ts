import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startLocalPlatform } from '../../cli/local-platform.ts';
import { withStore } from '../../cli/operator/with-store.ts';
import { ApiClient } from '../../web-client/sdk/api/api-client.ts';
import { fetchAddresses } from '../../web-client/sdk/api/request.ts';
import { Accounts } from '../../web-client/sdk/index.ts';
import { configFile, gameFiles, scratchProject } from '../infra/scratch.ts';
import { ROOT } from '../support/paths.ts';

test("operator add and remove work with the deployer's keys, and are audited", async () => {
  const files = { ...configFile({ games: ['one'] }), ...gameFiles('one'), 'one/maps/a.txt': '#.' };
  const directory = scratchProject(files);
  const platform = await startLocalPlatform({ directory });
  onTestFinished(() => platform.stop());
  const { url, awsUrl, region, credentials, outputs } = platform.emulator;
  const table = outputs['TableName'] ?? '';
  const env = {
    HOME: directory,
    AWS_ENDPOINT_URL: awsUrl,
    AWS_REGION: region,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const operator = async (...words: string[]) => {
    const line = [join(ROOT, 'cli/bin.js'), 'operator', ...words];
    return (await promisify(execFile)(process.execPath, line, { env })).stdout;
  };

  const printed = await operator('add', '--table', table, '--url', url);
  const accounts = new Accounts(new ApiClient(await fetchAddresses(url)));
  await accounts.signInByLink(/key=(\S+)/.exec(printed)?.[1] ?? '');
  await accounts.signUp('boss', 'correct horse');
  expect(await operator('list', '--table', table)).toMatch(/^\w{24} \(boss\)\n$/);
  await operator('remove', 'Boss', '--table', table);
  expect(await accounts.current()).toMatchObject({ isOperator: false });
  await expect(operator('add', 'boss', '--table', 'mistyped')).rejects.toThrow(/output TableName/);

  const { items } = await withStore({ endpoint: awsUrl, region, credentials }, table, (store) =>
    store.auditLog.list({ limit: 5 }),
  );
  expect(items.map(({ action }) => action)).toEqual([
    'ghostloop operator remove',
    'ghostloop operator add',
  ]);
});
