import { loadProject } from '../../infra/project.ts';
import { clientGameOf, gameOf } from '../project-games.ts';
import { checkPlatform } from './check-platform.ts';
import { DEFAULT_PATIENCE } from './plan.ts';
import { formatStep, formatSummary } from './print-report.ts';

export interface CheckFlags {
  readonly game?: string;
  readonly json?: boolean;
}

export async function runCheck(url: string, flags: CheckFlags): Promise<void> {
  const game = gameOf(await loadProject({ directory: process.cwd() }), flags.game);
  const show = flags.json ? console.error : console.log;
  show(`Checking ${url} with ${game.rules.id} (code ${game.codeHash}).\n`);
  const report = await checkPlatform({
    url,
    game: clientGameOf(game),
    patience: DEFAULT_PATIENCE,
    onStep: (step) => show(formatStep(step)),
  });
  show(formatSummary(report));
  if (flags.json) console.log(JSON.stringify(report));
  if (!report.ok) process.exitCode = 1;
}
