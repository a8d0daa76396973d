import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { EmulatorError, startEmulator } from '../../local-emulator/index.ts';
import { scratchDirectory, writeAssembly } from './support/assembly.ts';
import { boot, type BootOptions } from './support/boot.ts';
import { apiAddress, lambda, socketApi, table, type Resources } from './support/resources.ts';

const withVariables = (Variables: object) => lambda('probe', { Environment: { Variables } });

test('resolves the intrinsics that CDK writes', async () => {
  const outputs = {
    Joined: { 'Fn::Join': ['-', [{ Ref: 'Table' }, { Ref: 'AWS::NoValue' }, 7]] },
    Picked: { 'Fn::Select': [2, { 'Fn::Split': [':', { 'Fn::GetAtt': ['Table', 'Arn'] }] }] },
    Filled: { 'Fn::Sub': ['${own} ${AWS::Region} ${!kept}', { own: { Ref: 'Table' } }] },
  };
  const { emulator } = await boot(table(), { outputs });
  expect(emulator.outputs).toEqual({
    Joined: 'items-7',
    Picked: 'dynamodb',
    Filled: 'items us-east-1 ${kept}',
  });
});

describe('a boot is refused in plain words', () => {
  test.each<[RegExp, Resources, BootOptions?]>([
    [/resource type AWS::SQS::Queue \(Jobs\)/, { Jobs: { Type: 'AWS::SQS::Queue' } }],
    [/intrinsic Fn::ImportValue/, withVariables({ A: { 'Fn::ImportValue': 'other' } })],
    [/refers to Missing/, withVariables({ A: { Ref: 'Missing' } })],
    [/attribute Odd of probeRole/, withVariables({ A: { 'Fn::GetAtt': ['probeRole', 'Odd'] } })],
    [/AWS_REGION, which Lambda reserves/, withVariables({ AWS_REGION: 'eu-west-1' })],
    [/real host/, withVariables({ QUEUE: 'https://sqs.us-east-1.amazonaws.com/1/jobs' })],
    [/real host/, withVariables({ AWS_ENDPOINT_URL_LAMBDA: 'http://127.0.0.1:9' })],
    [/exceed Lambda's 4 KB/, withVariables({ LONG: 'x'.repeat(4096) })],
    [/probe at Timeout.*900/, lambda('probe', { Timeout: 901 })],
    [/no folder .*asset\.absent/, lambda('probe', {}, 'absent')],
    [/Secondary indexes are not modelled/, table({ GlobalSecondaryIndexes: [] })],
    [/no template at .*Other\.template\.json/, {}, { stackName: 'Other' }],
    [/port must be a whole number from 0 to 65535, not 70000/, {}, { port: 70_000 }],
    [/rttMs must be 0 or more/, {}, { rttMs: -1 }],
  ])('%s', async (message, resources, options) => {
    const error = await boot(resources, options).catch((reason: unknown) => reason);
    expect(error).toBeInstanceOf(EmulatorError);
    expect(String(error)).toMatch(message);
  });

  test('on a busy port', async () => {
    const { emulator } = await boot({});
    const port = Number(new URL(emulator.url).port);
    await expect(boot({}, { port })).rejects.toThrow(/already in use.*--port/);
  });
});

test('a failed boot frees its port and its data folder', async () => {
  const first = await startEmulator(writeAssembly({}));
  await first.stop();
  const options = { port: Number(new URL(first.url).port), dataDirectory: scratchDirectory() };
  await expect(boot(lambda('probe', { Timeout: 0 }), options)).rejects.toThrow(/Timeout/);
  expect((await boot(table(), options)).emulator.url).toBe(first.url);
});

test('under tsx, stop lets the process end in the middle of an invocation', async () => {
  const outputs = { SocketUrl: apiAddress('wss', 'Socket', '/live') };
  const assembly = writeAssembly({ ...socketApi(), ...table() }, { outputs });
  const options = { ...assembly, dataDirectory: scratchDirectory(), cloud: 'aws' };
  const script = `
    import { once } from 'node:events';
    import { WebSocket } from 'ws';
    import { startEmulator } from './local-emulator/index.ts';
    const onLog = ({ line }) => line.includes('"hang"') && emulator.stop().then(() => console.log('stopped'));
    const emulator = await startEmulator({ ...${JSON.stringify(options)}, onLog });
    const socket = new WebSocket(emulator.outputs.SocketUrl);
    await once(socket, 'open');
    socket.send('hang');`;
  const flags = ['--import', 'tsx', '--input-type', 'module', '--eval', script];
  const output = await promisify(execFile)(process.execPath, flags, { timeout: 50_000 });
  expect(output).toEqual({ stdout: 'stopped\n', stderr: '' });
});
