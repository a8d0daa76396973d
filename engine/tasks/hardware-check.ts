import type { Clock } from '../clock.ts';
import { mix } from '../game/random.ts';

const ROUNDS = 12;
const STEPS = 20_000;

/** Written to, so that the compiler cannot drop the work. */
const scratch = new Uint32Array(1024);

function work(): void {
  for (let step = 0; step < STEPS; step++) {
    scratch[step & 1023] = mix(scratch[(step + 1023) & 1023] ?? 0, step);
  }
}

/** How long a fixed piece of work takes here. The best round counts: the first ones compile it. */
export function checkHardwareMs(clock: Clock): number {
  let bestMs = Infinity;
  for (let round = 0; round < ROUNDS && bestMs > 0; round++) {
    const startMs = clock.now();
    work();
    bestMs = Math.min(bestMs, clock.now() - startMs);
  }
  return bestMs;
}
