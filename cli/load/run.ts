import { RAISED_LIMITS } from '../../engine/contracts/usage-limits.ts';
import { loadProject, type Project, type ProjectGame } from '../../infra/project.ts';
import { controlClient, type LogEntry } from '../../local-emulator/index.ts';
import { startLocalPlatform } from '../local-platform.ts';
import { platformOptions, type PlatformFlags } from '../platform-flags.ts';
import { formatProblem } from '../problem-log.ts';
import { checkPlan, playLoad, type LoadPlan } from './play-load.ts';
import { formatReport } from './print-report.ts';
import type { LoadReport } from './report.ts';

export interface LoadFlags extends PlatformFlags {
  readonly game?: string;
  readonly rooms: number;
  readonly players: number;
  readonly set?: Record<string, string>;
  readonly seconds: number;
  readonly rate?: number;
  readonly chaos?: boolean;
  readonly masterSeconds?: number;
  readonly url?: string;
  readonly controlUrl?: string;
  readonly json?: boolean;
}

export async function runLoad(flags: LoadFlags): Promise<void> {
  checkFlags(flags);
  const project = await loadProject(platformOptions(flags));
  const plan = { ...flags, game: gameOf(project, flags.game), options: flags.set ?? {} };
  checkPlan(plan);
  console.error(
    `Playing ${plan.game.rules.id} for ${plan.seconds} s: ${plan.rooms} × ${plan.players} players.`,
  );
  const { url, controlUrl } = flags;
  const report = await (url === undefined
    ? playOnOwnEmulator(plan, flags)
    : playLoad(plan, {
        url,
        control: controlUrl === undefined ? undefined : controlClient(controlUrl),
      }));
  console.log(flags.json ? JSON.stringify(report) : formatReport(report));

  const { lost, duplicated } = report.commands;
  if (lost + duplicated > 0)
    throw new Error(
      `${lost} commands were lost and ${duplicated} doubled. See the functions' logs.`,
    );
}

function checkFlags({
  url,
  controlUrl,
  chaos,
  cloud,
  rtt,
  policy,
  masterSeconds,
}: LoadFlags): void {
  if (url === undefined && controlUrl !== undefined)
    throw new Error('--control-url goes with --url. Add that, or leave it out.');
  if (url === undefined) return;
  if (masterSeconds !== undefined)
    throw new Error('--master-seconds sets up a new emulator. Leave it out, or --url.');
  if (chaos && controlUrl === undefined)
    throw new Error('With --url, --chaos needs --control-url.');
  if (cloud !== 'instant' || rtt > 0 || policy !== undefined) {
    throw new Error(
      '--cloud, --rtt and --policy set up a new emulator. With --url, give them to `ghostloop dev`.',
    );
  }
}

function gameOf({ games }: Project, id: string | undefined): ProjectGame {
  const game = games.find(({ rules }) => id === undefined || rules.id === id);
  if (game !== undefined) return game;
  throw new Error(
    `There is no game "${id}". The games are: ${games.map(({ rules }) => rules.id).join(', ')}.`,
  );
}

async function playOnOwnEmulator(plan: LoadPlan, flags: LoadFlags): Promise<LoadReport> {
  const platform = await startLocalPlatform({
    ...platformOptions(flags),
    props: { limits: RAISED_LIMITS, masterTimeoutSeconds: flags.masterSeconds },
    onLog: showProblem,
  });
  try {
    const { url, controlUrl } = platform.emulator;
    return await playLoad(plan, { url, control: controlClient(controlUrl) });
  } finally {
    await platform.stop();
  }
}

function showProblem(entry: LogEntry): void {
  const problem = formatProblem(entry);
  if (problem !== undefined) console.error(problem);
}
