import type { Surface } from 'ghostloop/client';
import { conditionOf, isSeed } from '../../rules/life.ts';
import { FULL } from '../../rules/measures.ts';
import type { Pipling } from '../../rules/save.ts';
import { paintPipling, portraitOf } from '../art/pipling.ts';
import { at, shadow } from '../art/strokes.ts';

const BLINK = { everyMs: 3700, forMs: 130 };

/** A pipling at the origin that hops and blinks, and is as large as it has grown. */
export function paintCreature(
  { context, timeMs, isCalm }: Surface,
  pipling: Pipling,
  nowMs: number,
  facing = 1,
): void {
  const ownMs = timeMs + (pipling.id % BLINK.everyMs);
  const { growth, mood } = conditionOf(pipling, nowMs);
  const size = isSeed(pipling) ? 1 : 0.6 + (0.4 * growth) / FULL;
  const beat = isCalm ? 0 : Math.sin(ownMs / 260);
  at(context, { x: 0, y: 0 }, size, () => {
    shadow(context, isSeed(pipling) ? 0.28 : 0.42);
    if (isSeed(pipling)) context.rotate(0.12 * beat);
    context.translate(0, (-0.14 * Math.max(0, beat) * mood) / FULL);
    context.scale(facing * (1 - 0.03 * beat), 1 + 0.04 * beat);
    paintPipling(context, portraitOf(pipling, nowMs), ownMs % BLINK.everyMs < BLINK.forMs);
  });
}
