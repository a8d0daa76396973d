import { BenchRoom } from './bench-room.ts';
import { restlessChase, SPREAD_FRAMES } from './chase.ts';
import type { Slaves } from './emulated-slaves.ts';
import { mean } from './statistics.ts';

const LOADS = [
  ...[8, 32, 128, 256].map((ghosts) => ({ brain: 'classic', ghosts })),
  ...[2, 4, 8, 16].map((ghosts) => ({ brain: 'hunter', ghosts })),
];
const MEASURE_MS = 1000;

export interface LoadTimes {
  readonly brain: string;
  readonly ghosts: number;
  readonly inlineMs: number;
  readonly fannedMs: number;
}

/** A frame's AI time in the master and on `width` slaves, for ever heavier rooms. */
export async function measureLoads(
  { invoke, codeHash }: Slaves,
  width: number,
): Promise<LoadTimes[]> {
  const build = restlessChase(codeHash);
  const results: LoadTimes[] = [];
  for (const { brain, ghosts } of LOADS) {
    const options = { brain, ghosts: `${ghosts}` };
    const inline = new BenchRoom(build, options);
    const fanned = new BenchRoom(build, options, { policy: () => width, invoke });
    for (const room of [inline, fanned]) await room.play(brain === 'hunter' ? SPREAD_FRAMES : 20);
    const inlineMs: number[] = [];
    const fannedMs: number[] = [];
    for (const endMs = performance.now() + MEASURE_MS; performance.now() < endMs;) {
      inlineMs.push((await inline.play(4)).aiMs);
      fannedMs.push((await fanned.play(4)).aiMs);
    }
    fanned.checkAgainst(inline);
    results.push({ brain, ghosts, inlineMs: mean(inlineMs), fannedMs: mean(fannedMs) });
  }
  return results.sort((first, second) => first.inlineMs - second.inlineMs);
}

/** The lightest load from which slaves always won. */
export function breakEvenOf(loads: readonly LoadTimes[]): LoadTimes | undefined {
  return loads[loads.findLastIndex(({ inlineMs, fannedMs }) => fannedMs >= inlineMs) + 1];
}
