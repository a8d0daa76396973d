import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../../engine/game/random.ts';
import type { ControlClient } from '../../local-emulator/index.ts';

/** Long enough that play has resumed before the next fault, so each pause has one cause. */
const GAPS_MS = { master: 4000, slave: 0, sender: 700, sockets: 1200 };
const JITTER_MS = 1000;

/** Breaks something every few seconds until `endMs`. Returns how many environments it killed. */
export async function causeChaos(
  control: ControlClient,
  random: Random,
  endMs: number,
): Promise<number> {
  let kills = 0;
  let gapMs = GAPS_MS.sockets;
  for (;;) {
    for (const target of ['master', 'slave', 'sender', 'sockets'] as const) {
      // Senders die along with the slaves, since only a large room has any.
      if (target !== 'sender') gapMs += random.below(JITTER_MS);
      if (performance.now() + gapMs >= endMs) return kills;
      await sleep(gapMs);
      if (target === 'sockets') await control.cutSockets();
      else kills += await control.kill(target);
      gapMs = GAPS_MS[target];
    }
  }
}
