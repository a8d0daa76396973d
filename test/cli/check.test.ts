import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { checkPlatform, type CheckReport } from '../../cli/check/check-platform.ts';
import { DEFAULT_PATIENCE, type CheckPlan } from '../../cli/check/plan.ts';
import { clientGameOf } from '../../cli/project-games.ts';
import { createRoom } from '../../engine/contracts/api/lobby.ts';
import { startEmulator, type LogEntry } from '../../local-emulator/index.ts';
import { ApiClient } from '../../web-client/sdk/api/api-client.ts';
import { fetchAddresses } from '../../web-client/sdk/api/request.ts';
import { play } from '../../web-client/sdk/play.ts';
import { ROOT, TAG } from '../support/paths.ts';
import { startPlatform, type TestPlatform } from '../support/platform.ts';

type Resources = Record<string, { Type: string; Properties: unknown }>;
type Edit = (resources: Resources) => void;

const PATIENT = {
  startWait: () => () => false,
  requestMs: 30_000,
  playMs: 400,
  leastFrameShare: 0.01,
};

let platform: TestPlatform;
let variants = 0;

beforeAll(async () => void (platform = await startPlatform({ directory: TAG })));
afterAll(() => platform.stop());

const ofType = (resources: Resources, type: string) =>
  Object.values(resources)
    .filter(({ Type }) => Type.endsWith(type))
    .map(({ Properties }) => Object(Properties));

const functionOf = (resources: Resources, name: string) =>
  ofType(resources, '::Function').find(({ Tags }) =>
    Tags?.some(({ Value }: { Value: string }) => Value === name),
  );

const deny =
  (name: string, Action: string): Edit =>
  (resources) => {
    const Roles = [{ Ref: functionOf(resources, name).Role['Fn::GetAtt'][0] }];
    const PolicyDocument = { Statement: { Effect: 'Deny', Action, Resource: '*' } };
    resources['Denial'] = { Type: 'AWS::IAM::Policy', Properties: { Roles, PolicyDocument } };
  };

const reserveNothing =
  (name: string): Edit =>
  (resources) => {
    functionOf(resources, name).ReservedConcurrentExecutions = 0;
  };

const setVariable =
  (names: string[], key: string, change: (old: string) => string): Edit =>
  (resources) => {
    for (const name of names) {
      const { Variables } = functionOf(resources, name).Environment;
      Variables[key] = change(Variables[key]);
    }
  };

/** The one build, on an emulator of its own whose template can be changed at once. */
async function emulate(edit: Edit = () => {}) {
  const { assemblyDirectory, stackName: original } = platform.assembly;
  const assembly = { assemblyDirectory, stackName: `Variant${variants++}` };
  const write = (change: Edit) => {
    const template = JSON.parse(
      readFileSync(join(assemblyDirectory, `${original}.template.json`), 'utf8'),
    );
    change(template.Resources);
    writeFileSync(
      join(assemblyDirectory, `${assembly.stackName}.template.json`),
      JSON.stringify(template),
    );
    return assembly;
  };
  const logs: LogEntry[] = [];
  const emulator = await startEmulator({ ...write(edit), onLog: (entry) => logs.push(entry) });
  onTestFinished(() => emulator.stop());
  const { awsUrl: endpoint, region, credentials, tableNames } = emulator;
  const table = new DynamoDB({ endpoint, region, credentials: { ...credentials } });
  return {
    url: emulator.url,
    change: (next: Edit) => void emulator.deploy(write(next)),
    count: (name: string, counter: 'errors') => emulator.stats().functions[name]?.[counter] ?? 0,
    hasLogged: (name: string, words: string) =>
      logs.some(({ functionName, line }) => functionName === name && line.includes(words)),
    room: async () =>
      (await table.scan({ TableName: tableNames[0] })).Items?.find((item) => item['epoch']),
  };
}

function check(url: string, plan: Partial<CheckPlan> = {}) {
  return checkPlatform({ url, game: clientGameOf(platform.game), patience: PATIENT, ...plan });
}

function failures({ steps }: CheckReport) {
  return steps.flatMap(({ name, failure }) => (failure ? [`${name}: ${failure.code}`] : []));
}

/** In the step after `previous`, the wait runs out once the emulator shows that it is hopeless. */
function givingUp(
  previous: string,
  isHopeless: () => boolean | Promise<boolean>,
): Partial<CheckPlan> {
  let last = '';
  return {
    patience: {
      ...PATIENT,
      startWait: () => (last === previous ? isHopeless : PATIENT.startWait()),
    },
    onStep: ({ name }) => void (last = name),
  };
}

async function command(...words: string[]) {
  const child = spawn(process.execPath, [join(ROOT, 'cli/bin.js'), 'check', ...words], {
    cwd: TAG,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  expect(stderr).not.toMatch(/^\s+at /m);
  return { stdout, stderr, status };
}

describe('the command', () => {
  it('reports a healthy platform, and leaves no master running', async () => {
    const { stdout, stderr } = await command(`${platform.emulator.url}/#/play/tag`, '--json');
    const report: CheckReport = JSON.parse(stdout);
    // The frame rate is the one verdict that depends on how busy this machine is.
    const others = report.steps.filter(({ name }) => name !== 'frame-rate');
    expect(others.filter(({ status }) => status !== 'ok')).toEqual([]);
    expect(Object.keys(report.latenciesMs)).toEqual(['apiCall', 'handshake', 'command', 'viewGap']);
    expect(stderr).toMatch(/^ok +ai .* [1-9]\d* tasks on slaves/m);
    expect(stderr).toMatch(/^Command to view +p50 \d+ ms, p99 \d+ ms/m);
    await expect.poll(() => platform.emulator.stats().functions['master']?.running).toBe(0);
  });

  it('fails on a wrong address, with the cause and the fix', async () => {
    const { stdout, status } = await command(platform.emulator.controlUrl);
    expect(status).toBe(1);
    expect(stdout).toMatch(/FAILED +config[^]*Likely cause \(address\).*\nFix: /);
  });

  it('gives up by itself', () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const hasRunOut = DEFAULT_PATIENCE.startWait();
    expect(hasRunOut()).toBe(false);
    vi.advanceTimersByTime(15_000);
    expect(hasRunOut()).toBe(true);
  });
});

describe('a missing grant', () => {
  const without =
    (type: string): Edit =>
    (resources) => {
      for (const [id, { Type }] of Object.entries(resources))
        if (Type.endsWith(type)) delete resources[id];
    };
  const withoutCors: Edit = (resources) => {
    for (const api of ofType(resources, '::Api')) delete api.CorsConfiguration;
  };

  it.each([
    ['api without the table', deny('api', 'dynamodb:*'), 'sign-in: api-without-table'],
    ['no permission to invoke the api', without('::Permission'), 'sign-in: api-not-invoked'],
    ['gateway without the table', deny('gateway', 'dynamodb:*'), 'socket: gateway-failing'],
    ['master cannot invoke slaves', deny('master', 'lambda:*'), 'ai: master-cannot-invoke'],
    ['no CORS', withoutCors, 'cors: cors'],
  ])('%s', async (_title, edit, failure) => {
    expect(failures(await check((await emulate(edit)).url))).toEqual([failure]);
  });

  it('gateway cannot invoke the master', async () => {
    const { url, count } = await emulate(deny('gateway', 'lambda:*'));
    const report = await check(
      url,
      givingUp('socket', () => count('gateway', 'errors') > 1),
    );
    expect(failures(report)).toEqual(['first-view: gateway-cannot-invoke']);
    expect(report.steps.at(-1)).toMatchObject({ name: 'leave', status: 'ok' });
  });

  it('gateway cannot post', async () => {
    const { url, count } = await emulate(deny('gateway', 'execute-api:*'));
    const report = await check(
      url,
      givingUp('site-code', () => count('gateway', 'errors') > 0),
    );
    expect(failures(report)).toEqual(['leave: gateway-cannot-post']);
  });

  it('master cannot post', async () => {
    const { url, room } = await emulate(deny('master', 'execute-api:*'));
    const report = await check(
      url,
      givingUp('socket', async () => !!(await room())?.['checkpoint']),
    );
    expect(failures(report)).toEqual(['first-view: master-cannot-post']);
  });

  it('master cannot write', async () => {
    const { url, hasLogged } = await emulate(deny('master', 'dynamodb:UpdateItem'));
    const report = await check(
      url,
      givingUp('socket', () => hasLogged('master', 'UpdateItem')),
    );
    expect(failures(report)).toEqual(['first-view: master-cannot-claim']);
  });

  it('master can no longer write, once it has the room', async () => {
    const { url, hasLogged, change } = await emulate();
    const plan = givingUp('commands', () => hasLogged('master', 'UpdateItem'));
    const onStep: CheckPlan['onStep'] = (step) => {
      plan.onStep?.(step);
      if (step.name === 'first-view') change(deny('master', 'dynamodb:UpdateItem'));
    };
    const patience = { ...PATIENT, ...plan.patience, playMs: 1 };
    expect(failures(await check(url, { patience, onStep }))).toEqual([
      'checkpoints: master-cannot-checkpoint',
    ]);
  });
});

describe('a quota', () => {
  const throttle =
    (isSocket: boolean, limit: number): Edit =>
    (resources) => {
      const stage = ofType(resources, '::Stage').find(
        ({ StageName }) => (StageName !== '$default') === isSocket,
      );
      stage.DefaultRouteSettings = { ThrottlingRateLimit: limit, ThrottlingBurstLimit: limit };
    };
  const noGuests = setVariable(['api'], 'GHOSTLOOP_LIMITS', (old) =>
    JSON.stringify({ ...JSON.parse(old), guestsPerAddress: 1 }),
  );

  it.each([
    ['the HTTP stage', throttle(false, 0), 'sign-in: api-gateway-throttle'],
    ['handshakes', throttle(true, 0), 'socket: api-gateway-throttle'],
    ["the api's concurrency", reserveNothing('api'), 'sign-in: lambda-throttle'],
    ["the slaves' concurrency", reserveNothing('slave'), 'ai: lambda-throttle'],
  ])('%s', async (_title, edit, failure) => {
    expect(failures(await check((await emulate(edit)).url))).toEqual([failure]);
  });

  it('messages, though play goes on', async () => {
    const { url } = await emulate(throttle(true, 2));
    const patience = { ...PATIENT, playMs: 1200 };
    expect(failures(await check(url, { patience }))).toEqual(['gateway: api-gateway-throttle']);
  });

  it('guests', async () => {
    const { url } = await emulate(noGuests);
    await new ApiClient(await fetchAddresses(url)).call(createRoom, { game: 'tag' });
    expect(failures(await check(url))).toEqual(['sign-in: usage-limit']);
  });

  it('capacity', async () => {
    const { url } = await emulate(
      setVariable(['gateway'], 'GHOSTLOOP_LAMBDA_CONCURRENCY', () => '5'),
    );
    const api = new ApiClient(await fetchAddresses(url));
    const other = await play(api, clientGameOf(platform.game), {
      openSocket: (address) => new WebSocket(address),
    });
    onTestFinished(() => other.suspend());
    await expect.poll(() => other.status.name).toBe('playing');
    expect(failures(await check(url))).toEqual(['first-view: at-capacity']);
  });
});

describe('the code', () => {
  it('of this checkout is not the deployed one', async () => {
    const game = { ...clientGameOf(platform.game), codeHash: '0123456789ab' };
    expect(failures(await check(platform.emulator.url, { game }))).toEqual([
      'first-view: stale-checkout',
    ]);
  });

  it("of the site is not the functions'", async () => {
    const { assemblyDirectory } = platform.assembly;
    const scripts = readdirSync(assemblyDirectory, { recursive: true, encoding: 'utf8' }).filter(
      (path) => /-[\w-]+\.js$/.test(path),
    );
    for (const file of scripts.map((path) => join(assemblyDirectory, path))) {
      const original = readFileSync(file, 'utf8');
      writeFileSync(file, original.replaceAll(platform.game.codeHash, '0123456789ab'));
      onTestFinished(() => writeFileSync(file, original));
    }
    expect(failures(await check(platform.emulator.url))).toEqual(['site-code: stale-site']);
  });
});

it('a frame rate below what is asked for is a failure', async () => {
  const patience = { ...PATIENT, leastFrameShare: 1000 };
  expect(failures(await check(platform.emulator.url, { patience }))).toEqual([
    'frame-rate: slow-master',
  ]);
});

it('a redeployed policy that keeps tasks in the master is no failure', async () => {
  await expect.poll(() => platform.emulator.stats().functions['master']?.running).toBe(0);
  await platform.redeploy({ policy: 'inline' });
  const report = await check(platform.emulator.url);
  expect(report.ok).toBe(true);
  expect(report.steps.find(({ name }) => name === 'ai')?.detail).toMatch(
    /^0 tasks on slaves, [1-9]/,
  );
});
