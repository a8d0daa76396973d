import {
  Paint,
  slaveColor,
  Sprites,
  type Brush,
  type Camera,
  type Insight,
  type Point,
  type Surface,
} from 'ghostloop/client';
import { moveAt } from '../rules/moves.ts';
import type { Board, Mood } from '../rules/state.ts';
import { atBothMouths } from './camera.ts';
import { WARNING_BEAT_FRAMES, WARNING_FRAMES } from './cues.ts';
import { ghostColor, PALETTE } from './palette.ts';
import type { ChaseMoment, Positions } from './positions.ts';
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

interface Look {
  personality: number;
  guise: Guise;
  heading: number;
  pose: number;
  slave: number | undefined;
  readonly hasGlow: boolean;
  /** The overlay is on, so it has its slave's colour. */
  readonly isTinted: boolean;
}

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
  readonly #bare = new Sprites(1.4, 0.35);
  /** With room for a glow, or a slave's number. */
  readonly #adorned = new Sprites(2, 0.05);

  constructor(positions: Positions) {
    this.#positions = positions;
  }

  /** The context's units are device pixels. */
  draw(surface: Surface, camera: Camera, moment: ChaseMoment, insight: Insight | undefined): void {
    const { context, timeMs, isCalm, effects } = surface;
    const { view, world } = moment;
    const hasGlow = effects === 'full' && view.ghosts.size <= MAX_GLOWING;
    const beat = Math.floor(timeMs / POSE_MS);
    // One look and one set of callbacks serve every ghost, since there may be hundreds to a frame.
    const look: Look = {
      personality: 0,
      guise: 'hunting',
      heading: 0,
      pose: 0,
      slave: undefined,
      hasGlow,
      isTinted: insight !== undefined,
    };
    const paint = (sheet: Brush): void => paintGhost(sheet, look);
    const sprites = hasGlow || insight ? this.#adorned : this.#bare;
    const stamp = (at: Point): void => sprites.stamp(context, camera, at, keyOf(look), paint);
    view.ghosts.forEach(({ ahead, mood }, id) => {
      const point = this.#positions.ghost(id);
      if (point === undefined || !camera.sees(point)) return;
      look.personality = id % PERSONALITIES;
      look.guise = guiseOf(mood, view, isCalm);
      look.heading = moveAt(ahead, 0);
      look.pose = isCalm || insight ? 0 : (beat + id + (id >> 2)) % POSES;
      look.slave = insight?.plans.get(id)?.slave;
      atBothMouths(world.haunt, point, stamp);
    });
  }
}

function keyOf({ personality, guise, heading, pose, slave, hasGlow, isTinted }: Look): number {
  const tint = isTinted ? 2 + (slave ?? -1) : 0;
  const finish = (tint * 2 + Number(hasGlow)) * POSES + pose;
  const shape = (finish * GUISES.length + GUISES.indexOf(guise)) * PERSONALITIES + personality;
  return shape * 4 + heading;
}

function paintGhost(sheet: Brush, look: Look): void {
  const { personality, guise, pose, slave, isTinted } = look;
  const color = isTinted ? slaveColor(slave) : (GUISE_COLORS[guise] ?? ghostColor(personality));
  sheet.save();
  paintWisp(sheet, { ...look, phase: pose / POSES, color });
  sheet.restore();
  if (slave === undefined) return;
  Paint.write(sheet, slave === 0 ? 'M' : `${slave}`, {
    x: 0.4,
    y: 0.56,
    size: 0.66,
    color: PALETTE.white,
  });
}
