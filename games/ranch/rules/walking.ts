import { Vec, type Author } from 'ghostloop';
import { FRAME_RATE, STRIDE } from './measures.ts';
import { placeSchema, visitOf, type Place, type PlayerCommand, type Walk } from './state.ts';

/** Enough for a 1.5 s round trip on top of a line over HTTP. Farmers never collide, so it harms nobody. */
const FORGIVEN_FRAMES = 5 * FRAME_RATE;

/** `frame` may have a fraction. */
export function placeOn({ from, to, frame: startFrame }: Walk, frame: number): Place {
  return Vec.moveTowards(from, to, Math.max(0, frame - startFrame) * STRIDE);
}

export function standingAt({ x, y }: Place): Walk {
  return { from: { x, y }, to: { x, y }, frame: 0 };
}

/** A late walk starts on the frame that it was meant for, so its farmer is where their phone shows. */
export function turned(walk: Walk, { x, y }: Place, frame: number, by?: Author): Walk {
  const startFrame = Math.max(walk.frame, frame - Math.min(by?.lateFrames ?? 0, FORGIVEN_FRAMES));
  return { from: placeOn(walk, startFrame), to: { x, y }, frame: startFrame };
}

export const walk: PlayerCommand<Place> = {
  from: 'player',
  args: placeSchema,
  execute(room, by, to) {
    const visit = visitOf(room, by.seat);
    visit.walk = turned(visit.walk, to, room.frame, by);
  },
  predict({ view, frame }, by, to) {
    const own = view.farmers.get(by.seat);
    if (own) own.walk = turned(own.walk, to, frame, by);
  },
};
