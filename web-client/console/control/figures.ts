import { slaveColor } from '../../sdk/slave-color.ts';
import type { Figure, Line } from './chart.tsx';
import type { Point } from './history.ts';

/** The time in which a server should do its part, after Raaen and others' LEARS. */
const BUDGET_MS = 20;

/** More lines than this cannot be told apart. */
const SHOWN_SLAVES = 12;

const HOUR_MS = 3_600_000;

const [TEAL, BLUE, AMBER, VIOLET, ROSE] = ['#5eead4', '#7db4ff', '#fcd34d', '#c4a5fd', '#fb7185'];

export function frameMsOf({ phases }: Point): number {
  return phases.thinkMs + phases.stepMs + phases.sendMs + phases.otherMs;
}

export function usdPerHourOf({ usd, spanMs }: Point): number {
  return ((usd.master + usd.slaves + usd.messages + usd.table) * HOUR_MS) / spanMs;
}

const RESPONSE: Figure = {
  title: 'Response time',
  unit: 'ms, log scale',
  note: 'Frame: the master’s mean work on one. Server: from filing a command to posting the view that shows it, waits included. End to end: as this page’s scripted players see it.',
  shape: 'logarithmic',
  leastTop: 300,
  lines: [
    // A new master has no figure until its first second is over.
    { label: 'Frame', color: TEAL, read: (point) => frameMsOf(point) || undefined },
    { label: 'Server', color: BLUE, read: ({ responseMs }) => responseMs?.median },
    { label: 'Server, worst', color: VIOLET, read: ({ responseMs }) => responseMs?.worst },
    { label: 'End to end', color: AMBER, read: ({ endToEndMs }) => endToEndMs },
  ],
  budget: BUDGET_MS,
};

const PHASES: Figure = {
  title: 'Phases of a frame',
  unit: 'ms',
  note: 'The master’s mean work, for all of its rooms. Think includes any AI that ran in it.',
  shape: 'stacked',
  leastTop: 1.25 * BUDGET_MS,
  lines: [
    { label: 'Think', color: VIOLET, read: ({ phases }) => phases.thinkMs },
    { label: 'Step', color: TEAL, read: ({ phases }) => phases.stepMs },
    { label: 'Send', color: AMBER, read: ({ phases }) => phases.sendMs },
    { label: 'Other', color: '#6671b4', read: ({ phases }) => phases.otherMs },
  ],
  budget: BUDGET_MS,
};

const FAN_OUT: Figure = {
  title: 'Fan-out',
  unit: 'Invokes a frame',
  note: 'Those that carried this room’s tasks, on the frames that sent any.',
  leastTop: 4,
  lines: [
    { label: 'Mean', color: TEAL, read: ({ fanOut }) => fanOut.mean },
    { label: 'Widest', color: BLUE, read: ({ fanOut }) => fanOut.widest },
  ],
};

const LATENESS: Figure = {
  title: 'Lateness',
  unit: 'a second',
  note: 'Frames that ended after the next was due, and answers that missed their frame.',
  leastTop: 4,
  lines: [
    { label: 'Frames', color: ROSE, read: ({ lateFrames }) => lateFrames },
    { label: 'Answers', color: AMBER, read: ({ lateAnswers }) => lateAnswers },
  ],
};

function billLine(label: string, color: string, part: keyof Point['usd']): Line {
  return { label, color, read: ({ usd, spanMs }) => (usd[part] * HOUR_MS) / spanMs };
}

const BILL: Figure = {
  title: 'Bill',
  unit: 'US dollars an hour',
  note: 'Estimated from counted calls, at list prices and the default function sizes.',
  shape: 'stacked',
  leastTop: 0.25,
  digits: 3,
  lines: [
    billLine('Master', TEAL, 'master'),
    billLine('Slaves', VIOLET, 'slaves'),
    billLine('Messages', AMBER, 'messages'),
    billLine('Table', BLUE, 'table'),
  ],
};

/** A line for each of the slaves that worked most recently. */
function loadOf(points: readonly Point[]): Figure {
  const recent = new Set(
    points.toReversed().flatMap(({ slaves }) => slaves.map((each) => each.slave)),
  );
  const shown = [...recent].slice(0, SHOWN_SLAVES).sort((first, second) => first - second);
  const lines = shown.map((slave): Line => ({
    label: slave === 0 ? 'Master' : `Slave ${slave}`,
    color: slaveColor(slave),
    read: ({ slaves, spanMs }) =>
      (100 * (slaves.find((each) => each.slave === slave)?.workMs ?? 0)) / spanMs,
  }));
  const others = recent.size > SHOWN_SLAVES ? ` Only ${SHOWN_SLAVES} slaves are shown.` : '';
  const note = `The share of the time that each spent on this room’s tasks.${others}`;
  return { title: 'Each slave’s load', unit: '%', note, leastTop: 10, lines };
}

export function figuresOf(points: readonly Point[]): Figure[] {
  return [RESPONSE, PHASES, FAN_OUT, loadOf(points), LATENESS, BILL];
}
