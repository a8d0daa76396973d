import { availableParallelism } from 'node:os';
import { breakEvenBots, measureOffload, type Offload } from './arena-rooms.ts';
import { measureThinking, type Thinking } from './arena-scaling.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { withSlaves } from './emulated-slaves.ts';

const MOST_BOTS = 512;
const BOT_COUNTS = [16, 32, 64, 112, 256, MOST_BOTS];
const REPORTED_COUNTS = [32, 112, MOST_BOTS];
const WARM_UP = { bots: 112, seconds: 30 };
const SECONDS = 10;
const TARGET_RATIO = 2;
const WIDTHS = [1, 2, 4, 8];
const THINKING_ROUNDS = 30;

function ratioOf({ inlineMs, offloadedMs }: Offload): number {
  return inlineMs / offloadedMs;
}

function reportOffloads(offloads: readonly Offload[]): string {
  const rows = offloads.map((each) => [
    each.bots,
    each.thoughtsPerSecond.toFixed(0),
    each.stateBytes,
    ...[each.inlineMs, each.offloadedMs, ratioOf(each)].map((value) => value.toFixed(2)),
  ]);
  const breakEven = breakEvenBots(offloads);
  const isMet = offloads.some((each) => each.bots === MOST_BOTS && ratioOf(each) >= TARGET_RATIO);
  return [
    `Measured on the emulator: the master's CPU a frame, over ${SECONDS} s of one match with one player.`,
    'It counts rules, batches, Invokes, views and checkpoints, but no call to the table or the gateway.',
    'A bot thinks 10 times a second, and once a second while it is vanished.',
    formatTable(
      ['bots', 'thoughts/s', 'state bytes', 'in master ms', 'on slaves ms', 'ratio'],
      rows,
    ),
    breakEven === undefined
      ? 'Offloading did not pay at the largest count.'
      : `Offloading pays from about ${breakEven} bots.`,
    formatTarget(`${TARGET_RATIO} times less at ${MOST_BOTS} bots`, isMet),
  ].join('\n');
}

/** For each row its slaves, and then each time with its speed-up over the first row's. */
function speedUpRows<Key extends string>(
  rows: readonly Record<Key | 'slaves', number>[],
  keys: readonly Key[],
): (string | number)[][] {
  return rows.map((row) => [
    row.slaves,
    ...keys.flatMap((key) => [
      row[key].toFixed(2),
      ((rows[0]?.[key] ?? NaN) / row[key]).toFixed(2),
    ]),
  ]);
}

function reportThinking({ measured, modelled, invokeMs }: Thinking, cores: number): string {
  return [
    `Measured on the emulator: the time until ${MOST_BOTS} bots have thought, on ${cores} cores that master and emulator share.`,
    formatTable(['slaves', 'ms', 'speed-up'], speedUpRows(measured, ['timeMs'])),
    '',
    `Modelled, not measured: a core for each slave, from batches timed one by one and ${invokeMs.toFixed(2)} ms of the master's CPU an Invoke.`,
    formatTable(
      [
        'slaves',
        'thinking ms',
        'speed-up',
        'with Invokes ms',
        'speed-up',
        'with aws latency ms',
        'speed-up',
      ],
      speedUpRows(modelled, ['batchMs', 'timeMs', 'onAwsMs']),
    ),
    'The parallel ioquake3 measured 5.1 on 8 cores, for its whole frame with 112 bots in shared memory.',
  ].join('\n');
}

export default async function run(): Promise<BenchmarkResult> {
  const cores = availableParallelism();
  const { offloads, thinking } = await withSlaves(async (slaves) => {
    console.error('Warming up.');
    await measureOffload(slaves, WARM_UP.bots, WARM_UP.seconds);
    const offloads: Offload[] = [];
    for (const bots of BOT_COUNTS) {
      console.error(`Playing ${bots} bots.`);
      offloads.push(await measureOffload(slaves, bots, SECONDS));
    }
    console.error('Timing their thinking.');
    const thinking = await measureThinking(slaves, {
      bots: MOST_BOTS,
      measuredWidths: WIDTHS.filter((width) => width <= cores),
      modelledWidths: WIDTHS,
      rounds: THINKING_ROUNDS,
    });
    return { offloads, thinking };
  }, 'arena');
  const reported = offloads.filter(({ bots }) => REPORTED_COUNTS.includes(bots));
  const { measured, modelled, invokeMs } = thinking;
  return {
    ratios: Object.fromEntries(reported.map((each) => [each.bots, ratioOf(each)])),
    table: [reportOffloads(offloads), reportThinking(thinking, cores)].join('\n\n'),
    details: {
      measuredOnEmulator: {
        offloads,
        breakEvenBots: breakEvenBots(offloads),
        thinking: measured,
        invokeMs,
      },
      modelled: { thinking: modelled },
    },
  };
}
