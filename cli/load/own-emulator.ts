import { RAISED_LIMITS } from '../../engine/contracts/usage-limits.ts';
import { controlClient, type LogEntry } from '../../local-emulator/index.ts';
import { startLocalPlatform } from '../local-platform.ts';
import { platformOptions, type PlatformFlags } from '../platform-flags.ts';
import { formatProblem } from '../problem-log.ts';
import type { LoadPlan } from './plan.ts';
import { playLoad } from './play-load.ts';
import type { LoadReport } from './report.ts';

export interface EmulatorFlags extends PlatformFlags {
  readonly masterSeconds?: number;
}

/** Starts an emulator for the project in the current folder, plays on it, and stops it. */
export async function playOnOwnEmulator(plan: LoadPlan, flags: EmulatorFlags): Promise<LoadReport> {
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
