import { Paint, type Brush } from 'ghostloop/client';
import { looksOf, type Looks } from '../../rules/genes.ts';
import { conditionOf, isSeed } from '../../rules/life.ts';
import { FULL } from '../../rules/measures.ts';
import type { Pipling } from '../../rules/save.ts';
import { coatOf, CREAM, INK, LEAF, ROSE, WOOD } from './palette.ts';
import { line, oval, shape } from './strokes.ts';

/** Each stands on the origin, and is about a unit tall. */
const BODIES: Readonly<Record<Looks['shape'], string>> = {
  round: oval(0, -0.45, 0.46, 0.41),
  pear: 'M0-.92C.26-.92.28-.66.4-.48C.58-.2.4-.04 0-.04C-.4-.04-.58-.2-.4-.48C-.28-.66-.26-.92 0-.92z',
  boxy: 'M-.27-.84h.54q.16 0 .16.16v.48q0 .16-.16.16h-.54q-.16 0-.16-.16v-.48q0-.16.16-.16z',
  star: 'M0-.95Q.1-.95.2-.72Q.56-.72.54-.58Q.5-.48.36-.37Q.46-.02.32-.03Q.2-.03 0-.14Q-.2-.03-.32-.03Q-.46-.02-.36-.37Q-.5-.48-.54-.58Q-.56-.72-.2-.72Q-.1-.95 0-.95z',
};
const FEET = oval(-0.19, -0.04, 0.12, 0.07) + oval(0.19, -0.04, 0.12, 0.07);
const SPROUT = 'M0-.82Q-.02-1.1-.24-1.1Q-.24-.92 0-.9Q.04-1.2.3-1.16Q.28-.94 0-.9z';
const SPOTS = oval(-0.27, -0.72, 0.13) + oval(0.36, -0.2, 0.15) + oval(-0.33, -0.15, 0.09);
const SEED = 'M0-.62C.34-.4.34-.02 0-.02C-.34-.02-.34-.4 0-.62z';

const pair = (each: (x: number) => string): string => each(-0.16) + each(0.16);
const LIDS = pair((x) => `M${x - 0.07} -.5q.07 .06 .14 0`);

const EYES: readonly ((brush: Brush) => void)[] = [
  (brush) => {
    shape(
      brush,
      pair((x) => oval(x, -0.5, 0.06, 0.075)),
      INK,
      0,
    );
    shape(
      brush,
      pair((x) => oval(x + 0.02, -0.53, 0.022)),
      CREAM,
      0,
    );
  },
  (brush) => {
    shape(
      brush,
      pair((x) => oval(x, -0.52, 0.11)),
      CREAM,
      0.03,
    );
    shape(
      brush,
      pair((x) => oval(x + 0.02, -0.51, 0.055)),
      INK,
      0,
    );
  },
  (brush) =>
    line(
      brush,
      pair((x) => `M${x - 0.07} -.48q.07 -.11 .14 0`),
    ),
  (brush) => {
    shape(brush, oval(0, -0.54, 0.15), CREAM, 0.03);
    shape(brush, oval(0.02, -0.53, 0.075), INK, 0);
  },
];

const MOUTHS: readonly ((brush: Brush) => void)[] = [
  (brush) => line(brush, 'M-.08-.34q.08 .09 .16 0', INK, 0.035),
  (brush) => shape(brush, 'M-.09-.35h.18q0 .14-.09.14t-.09-.14z', ROSE, 0.03),
  (brush) => line(brush, 'M-.12-.34q.06 .08 .12 0q.06 .08 .12 0', INK, 0.035),
  (brush) => shape(brush, 'M-.13-.34h.26h-.07v.09h-.06v-.09v.09h-.06v-.09z', CREAM, 0.025),
];

/** All that a picture of a pipling depends on. */
export interface Portrait extends Looks {
  readonly isSeed: boolean;
  readonly isGlum: boolean;
  readonly isHurt: boolean;
}

export function portraitOf(pipling: Pipling, nowMs: number): Portrait {
  const { mood, health } = conditionOf(pipling, nowMs);
  const [isGlum, isHurt] = [mood < FULL / 4, health < 0.7 * FULL];
  return { ...looksOf(pipling), isSeed: isSeed(pipling), isGlum, isHurt };
}

export function paintPipling(brush: Brush, portrait: Portrait, isBlinking = false): void {
  const coat = coatOf(portrait.coat).color;
  if (portrait.isSeed) return paintSeed(brush, coat);
  const body = BODIES[portrait.shape];
  shape(brush, SPROUT, LEAF);
  shape(brush, FEET, coat);
  shape(brush, body, coat, 0);
  brush.save();
  brush.clip(Paint.shapeOf(body));
  shape(brush, SPOTS, coatOf(portrait.spots).color, 0);
  brush.restore();
  line(brush, body);
  paintFace(brush, portrait, isBlinking);
}

function paintFace(brush: Brush, portrait: Portrait, isBlinking: boolean): void {
  shape(
    brush,
    pair((x) => oval(1.7 * x, -0.37, 0.06, 0.04)),
    `${ROSE}80`,
    0,
  );
  if (isBlinking) line(brush, LIDS);
  else EYES[portrait.eyes]?.(brush);
  if (portrait.isGlum) line(brush, 'M-.08-.28q.08-.09 .16 0', INK, 0.035);
  else MOUTHS[portrait.mouth]?.(brush);
  if (portrait.isHurt) shape(brush, 'M.08-.8l.26.12l-.05.1l-.26-.12z', CREAM, 0.025);
}

function paintSeed(brush: Brush, coat: string): void {
  shape(brush, SEED, WOOD);
  line(brush, 'M-.1-.38q-.06 .12-.02 .24M.1-.38q.06 .12 .02 .24', coat, 0.06);
}
