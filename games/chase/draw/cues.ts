import { isEaten } from '../rules/board.ts';
import { FIRST_GHOST_POINTS } from '../rules/referee.ts';
import { FRAME_RATE, type ChaseScene } from '../rules/state.ts';

/** A fright warns for this long before it ends, in beats. */
export const WARNING_FRAMES = 2 * FRAME_RATE;
export const WARNING_BEAT_FRAMES = 10;

export const COUNT_FROM = 3;
export const COUNT_FRAMES = 12;

/** Something that has just happened, to be seen, heard and felt. */
export type Cue =
  | { readonly kind: 'count' | 'go' | 'warning' | 'cleared' }
  | { readonly kind: 'pellet' | 'power'; readonly cell: number }
  | ({ readonly kind: 'feast'; readonly points: number } & Deed)
  | ({ readonly kind: 'caught'; readonly isLastLife: boolean; readonly isOut: boolean } & Deed);

interface Deed {
  readonly seat: number;
  readonly cell: number;
  readonly isOwn: boolean;
}

/** The number that the countdown shows. Above {@link COUNT_FROM} it has not begun. */
export function countOf(readyFrames: number): number {
  return Math.ceil(readyFrames / COUNT_FRAMES);
}

/** What the phone can work out for itself, between two predicted scenes. */
export function promptCues(before: ChaseScene, after: ChaseScene): Cue[] {
  if (before.view.level !== after.view.level) return [];
  const cues = [...pelletCues(before, after), ...meetingCues(before, after, after.seat)];
  const count = countOf(after.view.readyFrames);
  if (count < countOf(before.view.readyFrames) && count <= COUNT_FROM) {
    cues.push({ kind: count > 0 ? 'count' : 'go' });
  }
  const beatOf = ({ view }: ChaseScene): number =>
    Math.ceil(view.frightFrames / WARNING_BEAT_FRAMES);
  const { frightFrames } = after.view;
  if (frightFrames > 0 && frightFrames <= WARNING_FRAMES && beatOf(after) < beatOf(before)) {
    cues.push({ kind: 'warning' });
  }
  return cues;
}

/** What only the master knows, between two of its views: a level's end, and the others' meetings. */
export function confirmedCues(before: ChaseScene, after: ChaseScene): Cue[] {
  const others = [...after.view.runners.keys()].filter((seat) => seat !== after.seat);
  const cues = others.flatMap((seat) => meetingCues(before, after, seat));
  if (after.view.lapFrames > 0 && before.view.lapFrames === 0) cues.push({ kind: 'cleared' });
  return cues;
}

function meetingCues(before: ChaseScene, after: ChaseScene, seat: number): Cue[] {
  const [earlier, runner] = [before.view.runners.get(seat), after.view.runners.get(seat)];
  if (earlier === undefined || runner === undefined) return [];
  const { cell, score, lives, downFrames } = runner;
  const deed = { seat, cell, isOwn: seat === after.seat };
  const cues: Cue[] = [];
  // Each ghost is worth a multiple of the first, which is more than pellets add between two scenes.
  const points = Math.floor((score - earlier.score) / FIRST_GHOST_POINTS) * FIRST_GHOST_POINTS;
  const wasFright = before.view.frightFrames > 0 || after.view.frightFrames > 0;
  if (wasFright && points > 0) cues.push({ kind: 'feast', points, ...deed });
  if (downFrames > 0 && earlier.downFrames === 0) {
    cues.push({ kind: 'caught', isLastLife: lives === 1, isOut: lives === 0, ...deed });
  }
  return cues;
}

/** Anybody's power pellet, and the player's own plain ones. */
function pelletCues(before: ChaseScene, { view, world, seat }: ChaseScene): Cue[] {
  const own = view.runners.get(seat);
  const cues: Cue[] = [];
  view.eaten.forEach((bits, byte) => {
    if (bits === before.view.eaten[byte]) return;
    for (let index = 8 * byte; index < 8 * byte + 8; index++) {
      const pellet = world.pellets[index];
      if (!pellet || !isEaten(view, index) || isEaten(before.view, index)) continue;
      const { cell, isPower } = pellet;
      if (isPower) cues.push({ kind: 'power', cell });
      else if (own && world.floor.leastMoves(own.cell, cell) <= 1)
        cues.push({ kind: 'pellet', cell });
    }
  });
  return cues;
}
