import { Vec, type Random, type ReadonlyVec } from 'ghostloop';
import type { Buckets } from './buckets.ts';
import { BODY_RADIUS, FRAME_RATE } from './measures.ts';
import type { Message } from './messages.ts';
import type { ArenaRoom, Fighter, Pickup } from './state.ts';

const REACH = BODY_RADIUS + 16;
export const REFILL_FRAMES = 12 * FRAME_RATE;
const DRAW: readonly Pickup[] = ['gem', 'gem', 'gem', 'shield', 'rapid', 'spread'];

export function drawPickup(random: Random): Pickup {
  return random.pick(DRAW);
}

/** Each full pad gives its pick-up to the nearest fighter on it. */
export function tendPads(
  { state, world, random }: ArenaRoom,
  fighters: Buckets<Fighter>,
): Message[] {
  const gifts: Message[] = [];
  for (const [index, pad] of state.pads.entries()) {
    const place = world.pads[index];
    if (pad.waitFrames > 0) pad.waitFrames--;
    const to = place && pad.waitFrames === 0 ? nearestTo(place, fighters) : undefined;
    if (to === undefined) continue;
    gifts.push({ kind: 'gift', to, pickup: pad.pickup });
    pad.pickup = drawPickup(random);
    pad.waitFrames = REFILL_FRAMES;
  }
  return gifts;
}

function nearestTo(place: ReadonlyVec, fighters: Buckets<Fighter>): number | undefined {
  let taker: number | undefined;
  let nearest = Infinity;
  fighters.forEachWithin(place, REACH, (fighter, seat) => {
    const gap = Vec.distanceSquared(place, fighter);
    if (gap >= nearest) return;
    taker = seat;
    nearest = gap;
  });
  return taker;
}
