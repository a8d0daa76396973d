import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { LoadPlan } from '../../cli/load/plan.ts';
import { playLoad } from '../../cli/load/play-load.ts';
import type { BuildOptions, LocalPlatformOptions } from '../../cli/local-platform.ts';
import { clientGameOf } from '../../cli/project-games.ts';
import { toItem } from '../../functions/aws/dynamo-expressions.ts';
import { controlClient, startEmulator } from '../../local-emulator/index.ts';
import { ApiClient } from '../../web-client/sdk/api/api-client.ts';
import { fetchAddresses } from '../../web-client/sdk/api/request.ts';
import { play, type PlayOptions } from '../../web-client/sdk/play.ts';
import { ROOT } from './paths.ts';
import { copyOfBuild, sharedProject } from './shared-builds.ts';
import { editTemplateOf, type Template } from './template-file.ts';

interface Choices extends Partial<LocalPlatformOptions> {
  /** Changes the template before the emulator reads it, to see what a mistake in it would do. */
  readonly editTemplate?: (template: Template) => void;
}

/** A call that timed out and was made up for says only that this machine is busy. */
function isProblem(level: string, line: string) {
  return level === 'error' || (level === 'warn' && !line.includes('No reply came within'));
}

/** The whole stack on the emulator, with what a test needs to play on it. */
export async function startPlatform({ editTemplate, ...choices }: Choices = {}) {
  const options = { directory: ROOT, ...choices };
  const problems: string[] = [];
  const [assembly, project] = await Promise.all([copyOfBuild(options), sharedProject(options)]);
  if (editTemplate) editTemplateOf(assembly, editTemplate);
  const emulator = await startEmulator({
    onLog: ({ level, line }) => isProblem(level, line) && problems.push(line),
    ...options,
    ...assembly,
  });
  const [game] = project.games;
  if (game === undefined) throw new Error('The project has no game.');
  const addresses = await fetchAddresses(emulator.url);
  const openSocket = (url: string) => new WebSocket(url);
  const connect = (api: ApiClient, how: PlayOptions = {}) =>
    play(api, clientGameOf(game), { openSocket, ...how });
  return {
    emulator,
    project,
    assembly,
    game,
    addresses,
    problems,
    connect,
    stop: () => emulator.stop(),

    redeploy: async (changes: Partial<BuildOptions>) =>
      emulator.deploy(await copyOfBuild({ ...options, ...changes })),

    /** A new guest, in quick play, once the first view has come. */
    async join(this: void, how: PlayOptions = {}, api = new ApiClient(addresses)) {
      const match = await connect(api, how);
      await vi.waitFor(() => expect(match.status).toEqual({ name: 'playing' }), 30_000);
      return match;
    },

    load: (plan: Partial<LoadPlan>) =>
      playLoad(
        { game, rooms: 1, players: 1, options: {}, seconds: 2, ...plan },
        { url: emulator.url, control: controlClient(emulator.controlUrl) },
      ),

    async storedItems(this: void) {
      const { awsUrl: endpoint, region, credentials, tableNames } = emulator;
      const client = new DynamoDBClient({ endpoint, region, credentials: { ...credentials } });
      const { Items = [] } = await client.send(new ScanCommand({ TableName: tableNames[0] }));
      client.destroy();
      return Items.map(toItem);
    },
  };
}

export type TestPlatform = Awaited<ReturnType<typeof startPlatform>>;
