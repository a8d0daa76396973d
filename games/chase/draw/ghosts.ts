import { slaveColor, type Insight, type Surface } from 'ghostloop/client';
import { moveAt } from '../rules/moves.ts';
import type { Board, Mood } from '../rules/state.ts';
import { write, type Brush } from './brush.ts';
import { atBothMouths, sees, type Camera } from './camera.ts';
import { WARNING_BEAT_FRAMES, WARNING_FRAMES } from './cues.ts';
import { ghostColor, PALETTE } from './palette.ts';
import type { ChaseMoment, Positions } from './positions.ts';
import { Sprites } from './sprites.ts';
import { GUISES, paintWisp, type Guise } from './wisp.ts';

const PERSONALITIES = 4;
const POSES = 6;
const POSE_MS = 85;

/** With more ghosts than this, their glows would merge into a fog. */
const MAX_GLOWING = 128;

const GUISE_COLORS: Readonly<Partial<Record<Guise, string>>> = {
  frightened: PALETTE.frightened,
  eaten: PALETTE.smoke,
};

/** A fright's last frames flicker between two shapes, or for a calm player hold the second. */
export function guiseOf(
  mood: Mood,
  board: Pick<Board, 'frightFrames' | 'lapFrames'>,
  isCalm: boolean,
): Guise {
  const { frightFrames, lapFrames } = board;
  // In a cleared maze they are harmless.
  if (lapFrames > 0) return 'eaten';
  if (mood !== 'frightened' || frightFrames > WARNING_FRAMES) return mood;
  const isOnBeat = (frightFrames - 1) % WARNING_BEAT_FRAMES >= WARNING_BEAT_FRAMES / 2;
  return isCalm || isOnBeat || frightFrames <= WARNING_BEAT_FRAMES ? 'waking' : mood;
}

/** Draws each ghost with one copy of a cached picture. */
export class Ghosts {
  readonly #positions: Positions;
  readonly #sprites = new Sprites(2);

  constructor(positions: Positions) {
    this.#positions = positions;
  }

  /** The context's units are device pixels. */
  draw(surface: Surface, camera: Camera, moment: ChaseMoment, insight: Insight | undefined): void {
    const { context, timeMs, isCalm, effects } = surface;
    const { view, world } = moment;
    const hasGlow = effects === 'full' && view.ghosts.size <= MAX_GLOWING;
    const beat = Math.floor(timeMs / POSE_MS);
    view.ghosts.forEach(({ ahead, mood }, id) => {
      const point = this.#positions.ghost(id);
      if (point === undefined || !sees(camera, point)) return;
      const personality = id % PERSONALITIES;
      const guise = guiseOf(mood, view, isCalm);
      const heading = moveAt(ahead, 0);
      const pose = isCalm || insight ? 0 : (beat + id + (id >> 2)) % POSES;
      const slave = insight?.plans.get(id)?.slave;
      const tint = insight ? 2 + (slave ?? -1) : 0;
      const shape = (GUISES.indexOf(guise) * PERSONALITIES + personality) * 4 + heading;
      const key = ((tint * 2 + Number(hasGlow)) * POSES + pose) * 64 + shape;
      const paint = (sheet: Brush): void => {
        const color = insight ? slaveColor(slave) : (GUISE_COLORS[guise] ?? ghostColor(id));
        sheet.save();
        paintWisp(sheet, { personality, guise, heading, phase: pose / POSES, color, hasGlow });
        sheet.restore();
        if (slave !== undefined) paintNumber(sheet, slave);
      };
      atBothMouths(world.haunt, point, (at) =>
        this.#sprites.stamp(context, camera, at, key, paint),
      );
    });
  }
}

function paintNumber(sheet: Brush, slave: number): void {
  write(sheet, slave === 0 ? 'M' : `${slave}`, {
    x: 0.4,
    y: 0.56,
    size: 0.66,
    color: PALETTE.white,
  });
}
