import { availableParallelism } from 'node:os';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { breakEvenOf, measureLoads, type LoadTimes } from './break-even.ts';
import { withSlaves } from './emulated-slaves.ts';
import { modelBreakEven, modelFrameMs, type MeasuredCosts } from './fan-out-model.ts';
import { measureScaling, type Scaling } from './scaling.ts';
import { mean } from './statistics.ts';

const HUNTERS = 32;
const MEASURE_MS = 12_000;
const TARGET_EFFICIENCY = 0.8;
const MODELLED_WIDTHS = [1, 4, 8, 16, 32, 64];
const MODELLED_TASK_COUNTS = [64, 512];

/** Every width up to four; beyond that a minute holds only the doublings, and the last. */
function widthsUpTo(cores: number): number[] {
  return [...[1, 2, 3, 4, 8, 16].filter((width) => width < cores), cores];
}

function reportScaling({ widths, frameCount }: Scaling) {
  const [one] = widths;
  const measured = widths.map((each) => ({
    ...each,
    speedUp: (one?.slavesMs ?? NaN) / each.slavesMs,
    bareSpeedUp: (one?.bareMs ?? NaN) / each.bareMs,
  }));
  const widest = measured.at(-1);
  const efficiency = widest ? widest.speedUp / widest.bareSpeedUp : NaN;
  const rows = measured.map(({ width, slavesMs, speedUp, bareMs, bareSpeedUp }) => [
    width,
    ...[slavesMs, speedUp, bareMs, bareSpeedUp].map((value) => value.toFixed(2)),
  ]);
  const lines = [
    `Measured on the emulator: ${HUNTERS} hunters that all search on each of ${frameCount} frames, unpaced.`,
    formatTable(['slaves', 'frame ms', 'speed-up', 'bare threads ms', 'their speed-up'], rows),
    formatTarget(
      `an efficiency of ${TARGET_EFFICIENCY} (it is ${efficiency.toFixed(2)})`,
      efficiency >= TARGET_EFFICIENCY,
    ),
  ];
  return { measured, efficiency, text: lines.join('\n') };
}

function reportLoads(loads: readonly LoadTimes[], width: number): string {
  const rows = loads.map(({ brain, ghosts, inlineMs, fannedMs }) => [
    `${ghosts} ${brain}`,
    inlineMs.toFixed(2),
    fannedMs.toFixed(2),
  ]);
  const first = breakEvenOf(loads);
  return [
    "Measured on the emulator, with no added latency: the time to a frame's last answer.",
    formatTable(['ghosts', 'inline ms', `${width} slaves ms`], rows),
    first
      ? `Fan-out beats inline from ${first.inlineMs.toFixed(1)} ms of AI a frame.`
      : 'Fan-out did not beat inline at the heaviest load.',
  ].join('\n');
}

function reportModel(costs: MeasuredCosts) {
  const taskMs = mean(costs.tasksMs);
  const frames = MODELLED_WIDTHS.map((slaves) => ({
    slaves,
    framesMs: MODELLED_TASK_COUNTS.map((count) => modelFrameMs(costs, count, slaves)),
  }));
  const rows = frames.map(({ slaves, framesMs }) => [
    slaves,
    ...framesMs.flatMap((frameMs, column) => [
      frameMs.toFixed(0),
      ((frames[0]?.framesMs[column] ?? NaN) / frameMs).toFixed(1),
    ]),
  ]);
  const breakEven = modelBreakEven(costs);
  const lines = [
    `Modelled, not measured: the aws latency model, with the measured ${taskMs.toFixed(2)} ms a task and ${costs.invokeMs.toFixed(2)} ms of the master's CPU an Invoke.`,
    formatTable(
      ['slaves', ...MODELLED_TASK_COUNTS.flatMap((count) => [`${count} hunters ms`, 'speed-up'])],
      rows,
    ),
    breakEven
      ? `Modelled: elastic beats inline from ${breakEven.workMs.toFixed(0)} ms of AI a frame (${breakEven.taskCount} hunters on ${breakEven.slaves} slaves).`
      : 'Modelled: elastic does not beat inline with tasks this cheap.',
  ];
  const figures = {
    taskMs,
    invokeMs: costs.invokeMs,
    taskCounts: MODELLED_TASK_COUNTS,
    frames,
    breakEven,
  };
  return { figures, text: lines.join('\n') };
}

export default async function run(): Promise<BenchmarkResult> {
  // Slaves beyond the hunters would have nothing to do.
  const cores = Math.min(availableParallelism(), HUNTERS);
  const { scaling, loads } = await withSlaves(async (slaves) => {
    console.error(`Playing ${HUNTERS} hunters on up to ${cores} slaves.`);
    const plan = { hunters: HUNTERS, widths: widthsUpTo(cores), durationMs: MEASURE_MS };
    const scaling = await measureScaling(slaves, plan);
    console.error('Looking for the load at which fan-out pays.');
    return { scaling, loads: await measureLoads(slaves, cores) };
  });
  const { measured, efficiency, text } = reportScaling(scaling);
  const model = reportModel(scaling.costs);
  return {
    ratios: {
      ...Object.fromEntries(measured.map(({ width, speedUp }) => [width, speedUp])),
      efficiency,
    },
    table: [text, reportLoads(loads, cores), model.text].join('\n\n'),
    details: {
      measuredOnEmulator: { widths: measured, loads, breakEven: breakEvenOf(loads) },
      modelledForAws: model.figures,
    },
  };
}
