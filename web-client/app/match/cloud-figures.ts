import { linkQualityOf, type Insight, type Match } from '../../sdk/index.ts';

/** The legend has room for this many rows. */
const MAX_PLANNERS = 8;
const UNKNOWN = '–';

interface Sample {
  readonly atMs: number;
  readonly isOffline: boolean;
  readonly insight: Insight | undefined;
  readonly roundTripMs: number;
  readonly upBytes: number;
  readonly downBytes: number;
}

interface Planner {
  /** `undefined` for the row that sums up the rest. */
  readonly slave: number | undefined;
  readonly name: string;
  /** How many actors' plans it made. */
  readonly count: number;
}

interface CloudFigures {
  readonly figures: readonly (readonly [label: string, value: string])[];
  readonly planners: readonly Planner[];
  readonly remark: string | undefined;
}

export function sampleOf(match: Match, atMs: number): Sample {
  const { isOffline, insight } = match;
  const { upBytes, downBytes } = match.statistics;
  const { roundTripMs } = linkQualityOf(match);
  return { atMs, isOffline, insight, roundTripMs, upBytes, downBytes };
}

/** What the overlay says of the time between two samples. */
export function describeCloud(before: Sample, now: Sample): CloudFigures {
  const { insight, isOffline } = now;
  const seconds = (now.atMs - before.atMs) / 1000;
  const rate = (name: 'upBytes' | 'downBytes'): string =>
    seconds < 0.1 ? UNKNOWN : rateText((now[name] - before[name]) / seconds);
  const role = isOffline ? 'Worker' : 'Slave';
  const planners = plannersOf(insight, role);
  const isAllOnMaster =
    insight?.fanOut === 0 && planners.length > 0 && planners.every(({ slave }) => slave === 0);
  const work = [
    ['Fan-out', insight ? `${insight.fanOut}` : UNKNOWN],
    ['Frame', insight ? `${(insight.frameMicroseconds / 1000).toFixed(1)} ms` : UNKNOWN],
  ] as const;
  const link = [
    ['Round trip', `${Math.round(now.roundTripMs)} ms`],
    ['Up', rate('upBytes')],
    ['Down', rate('downBytes')],
  ] as const;
  return {
    figures: isOffline ? work : [...work, ...link],
    planners,
    remark: isAllOnMaster ? `This work is too light to repay a ${role.toLowerCase()}.` : undefined,
  };
}

function plannersOf(insight: Insight | undefined, role: string): Planner[] {
  const counts = new Map<number, number>();
  for (const { slave } of insight?.plans.values() ?? [])
    if (slave !== undefined) counts.set(slave, (counts.get(slave) ?? 0) + 1);
  const all = [...counts]
    .sort(([first], [second]) => first - second)
    .map(([slave, count]) => ({ slave, name: slave === 0 ? 'Master' : `${role} ${slave}`, count }));
  if (all.length <= MAX_PLANNERS) return all;
  const rest = all.splice(MAX_PLANNERS - 1);
  const count = rest.reduce((sum, each) => sum + each.count, 0);
  return [...all, { slave: undefined, name: `${rest.length} more`, count }];
}

function rateText(bytesPerSecond: number): string {
  return bytesPerSecond < 1000
    ? `${Math.round(bytesPerSecond)} B/s`
    : `${(bytesPerSecond / 1000).toFixed(1)} kB/s`;
}
