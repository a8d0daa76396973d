import { Vec } from 'ghostloop';
import type { Buckets } from './buckets.ts';
import { placeAsSeen } from './history.ts';
import type { Message } from './messages.ts';
import { TOP_SPEED } from './movement.ts';
import { flyShots, HIT_RADIUS, ownerOf, SHOT_SPEED, touches, type Range } from './shots.ts';
import type { Fighter } from './state.ts';

/** Flies the shots among the fighters as each shot's owner saw them, and gives the hits. */
export function judgeShots(range: Range, fighters: Buckets<Fighter>): Message[] {
  const hits: Message[] = [];
  flyShots(range, (key, shot, to, framesAgo) => {
    const from = ownerOf(key);
    // A fighter and its picture can part at twice its speed.
    const drift = (TOP_SPEED + 1) * (2 * shot.viewAge + framesAgo);
    let target: number | undefined;
    let nearest = Infinity;
    fighters.forEachWithin(shot, SHOT_SPEED + HIT_RADIUS + 1 + drift, (fighter, seat) => {
      if (seat === from) return;
      const at = drift > 0 ? placeAsSeen(range.grid, fighter, shot.viewAge, framesAgo) : fighter;
      const gap = Vec.distanceSquared(shot, at);
      if (gap >= nearest || !touches(shot, to, at)) return;
      target = seat;
      nearest = gap;
    });
    if (target !== undefined) hits.push({ kind: 'hit', to: target, from });
    return target !== undefined;
  });
  return hits;
}
