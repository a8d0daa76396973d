import { DEFAULTS } from '../../engine/config.ts';
import type { PolicyName } from '../../engine/tasks/policies.ts';
import { loadProject } from '../../infra/project.ts';
import { HOPS } from '../../local-emulator/cloud-profile.ts';
import { playOnOwnEmulator } from '../load/own-emulator.ts';
import { planOf, type LoadPlan } from '../load/plan.ts';
import { platformOptions, type PlatformFlags } from '../platform-flags.ts';
import type { PlayFlags } from '../play-flags.ts';
import { advise } from './advice.ts';
import { costsOf } from './costs.ts';
import { measure } from './measure.ts';
import { formatProfile } from './print-report.ts';
import { billOf, type Price, type ProfileReport } from './report.ts';

export interface ProfileFlags extends PlatformFlags, PlayFlags {
  readonly price: boolean;
  readonly json?: boolean;
}

export async function runProfile(flags: ProfileFlags): Promise<void> {
  const project = await loadProject(platformOptions(flags));
  const plan = planOf(project, { ...flags, rooms: 1 });
  const timed = timeAndAdvise(plan);
  const configured = flags.policy ?? project.config.policy ?? DEFAULTS.policy;
  const present = typeof configured === 'string' ? configured : 'custom';
  const prices = flags.price ? await price(plan, flags, present, timed.advice.policy) : [];
  const report: ProfileReport = { ...timed, prices };
  console.log(flags.json ? JSON.stringify(report) : formatProfile(report));
}

function timeAndAdvise(plan: LoadPlan): Omit<ProfileReport, 'prices'> {
  const { game, players, seconds } = plan;
  console.error(`Timing ${seconds} s of ${game.rules.id}, with ${players} in the room.`);
  const samples = measure(plan);
  const measured = costsOf(game.rules, samples);
  const frameMs = 1000 / game.rules.frameRate;
  const invokeMs = { p50: HOPS.invoke.p50Ms, p99: HOPS.invoke.p99Ms };
  const advice = advise({ frames: samples.frames, costs: measured, frameMs, invokeMs });
  const played = { game: game.rules.id, players, seconds, frameMs };
  return { ...played, measured, modelled: { invokeMs }, advice };
}

/** One run after the other, so that neither slows the other's functions and adds to its bill. */
async function price(
  plan: LoadPlan,
  flags: PlatformFlags,
  present: Price['policy'],
  advised: PolicyName,
): Promise<Price[]> {
  const prices: Price[] = [];
  for (const policy of new Set([present, advised])) {
    console.error(`Pricing the ${policy} policy on the emulator, for ${plan.seconds} s.`);
    const chosen = policy === 'custom' ? undefined : policy;
    const bill = billOf(await playOnOwnEmulator(plan, { ...flags, policy: chosen }));
    prices.push({ policy, isPresent: policy === present, isAdvised: policy === advised, ...bill });
  }
  return prices;
}
