import type { GameAi, TaskRunner } from 'ghostloop';
import chaseAi from '../../games/chase/ai.ts';
import { FRAME_RATE, type Options } from '../../games/chase/rules/state.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { framesToCatch } from './hunters-match.ts';
import { mean, median, quantile } from './statistics.ts';

const MATCHES = 200;

/** Two or three levels. Classic ghosts seldom catch this player at all, so a match needs an end. */
const CAP_SECONDS = 120;

interface Outcome {
  readonly brain: Options['brain'];
  readonly meanSeconds: number;
  readonly medianSeconds: number;
  /** Matches with no catch. Each counts as the cap, so the true mean is higher. */
  readonly capped: number;
  /** All play over all catches, which the cap does not hold down. With no catch, a lower bound. */
  readonly secondsPerCatch: number;
  readonly distinctTimes: number;
  readonly meanDecisionMs: number;
  readonly p99DecisionMs: number;
}

/** How long classic ghosts and hunters take to catch the same fleeing player, on the same seeds. */
export default async function run(): Promise<BenchmarkResult> {
  const classic = play('classic', 'route');
  const hunter = play('hunter', 'hunt');
  const isMet = hunter.meanSeconds <= classic.meanSeconds / 2;
  return {
    ratios: {
      catch: classic.meanSeconds / hunter.meanSeconds,
      catchRate: classic.secondsPerCatch / hunter.secondsPerCatch,
    },
    table: `${tableOf([classic, hunter])}\n${formatTarget('hunters need at most half the time', isMet)}`,
    details: { matches: MATCHES, capSeconds: CAP_SECONDS, classic, hunter },
  };
}

function play(brain: Options['brain'], kind: string): Outcome {
  const decisionsMs: number[] = [];
  const ai = timed(kind, decisionsMs);
  const capFrames = CAP_SECONDS * FRAME_RATE;
  const seconds = Array.from(
    { length: MATCHES },
    (_, index) => framesToCatch({ brain, seed: index + 1, capFrames, ai }) / FRAME_RATE,
  );
  const capped = seconds.filter((each) => each >= CAP_SECONDS).length;
  return {
    brain,
    meanSeconds: mean(seconds),
    medianSeconds: median(seconds),
    capped,
    secondsPerCatch: (mean(seconds) * MATCHES) / Math.max(1, MATCHES - capped),
    distinctTimes: new Set(seconds).size,
    meanDecisionMs: mean(decisionsMs),
    p99DecisionMs: quantile(decisionsMs, 0.99),
  };
}

/** The chase's AI, noting how long each task of one kind takes. */
function timed(kind: string, timesMs: number[]): GameAi {
  return {
    prepare(world) {
      const runners = chaseAi.prepare(world);
      const runner: TaskRunner = {
        run(input, context) {
          const startMs = performance.now();
          const commands = runners[kind]?.run(input, context) ?? [];
          timesMs.push(performance.now() - startMs);
          return commands;
        },
      };
      return { ...runners, [kind]: runner };
    },
  };
}

function tableOf(outcomes: readonly Outcome[]): string {
  const rows = outcomes.map((outcome) => [
    outcome.brain,
    outcome.meanSeconds.toFixed(1),
    outcome.medianSeconds.toFixed(1),
    `${outcome.capped} of ${MATCHES}`,
    outcome.secondsPerCatch.toFixed(0),
    outcome.meanDecisionMs.toFixed(2),
    outcome.p99DecisionMs.toFixed(2),
  ]);
  const head = [
    'Brain',
    'Mean s to catch',
    'Median s',
    `No catch in ${CAP_SECONDS} s`,
    'Seconds of play a catch',
    'Mean ms a decision',
    'p99 ms',
  ];
  return formatTable(head, rows);
}
