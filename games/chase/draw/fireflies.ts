import type { Point, Surface } from 'ghostloop/client';
import { FRIGHT_FRAMES } from '../rules/board.ts';
import { DOWN_FRAMES } from '../rules/referee.ts';
import { isInPlay } from '../rules/runners.ts';
import type { Runner } from '../rules/state.ts';
import { disc, fill, ring, stroke, TURN, write, type Brush } from './brush.ts';
import { choose, PALETTE, seatColor, type Choices } from './palette.ts';
import type { ChaseMoment, Positions } from './positions.ts';

// A firefly faces right, and is drawn in hundredths of a tile.

/** By seat, from the shoulder: a petal, a blade, a pair of lobes, a swallow's tail. */
const WINGS: Choices<string> = [
  'M0 0C-10-26-66-26-66-2C-66 18-16 18 0 0',
  'M0 0L-30-20L-78 0L-30 14z',
  'M0 0C14-44-40-46-26-10C-78-26-74 34 0 0',
  'M0 0L-22-22L-72-22L-48-2L-72 16L-18 14z',
];

const FEELERS = 'M42-14Q52-30 66-28M42 14Q52 30 66 28';
const CHEVRON = 'M.86-.2L1.06 0 .86.2';

/** Draws one runner about the origin, in tiles, with the marks that tell its player how it stands. */
export function drawRunner(
  { context, timeMs, isCalm }: Surface,
  moment: ChaseMoment,
  positions: Positions,
  [seat, runner]: readonly [number, Runner],
): void {
  const heading = positions.headingOf(seat);
  const color = seatColor(seat);
  if (isInPlay(runner)) drawMarks(context, moment, seat, heading);
  context.globalAlpha = runner.isAway ? 0.35 : 1;
  if (runner.downFrames > 0) {
    const left = (runner.downFrames - moment.fraction) / DOWN_FRAMES;
    context.globalAlpha = Math.min(1, 2 * left);
    if (!isCalm) context.rotate(3 * TURN * left * left);
    if (!isCalm) context.scale(0.3 + left, 0.3 + left);
  }
  context.rotate(((heading - 1) * TURN) / 4);
  const flutter = positions.isMoving(seat) ? Math.sin(timeMs / 22) : 0.3 * Math.sin(timeMs / 160);
  drawFirefly(context, seat, runner.downFrames > 0 ? PALETTE.smoke : color, isCalm ? 0 : flutter);
}

/** Names a runner: the player's own as it enters, and the others always. */
export function drawNameTag(brush: Brush, moment: ChaseMoment, seat: number, at: Point): void {
  const isOwn = seat === moment.seat;
  const runner = moment.view.runners.get(seat);
  if (runner === undefined || (isOwn && (runner.shieldFrames === 0 || !isInPlay(runner)))) return;
  const lettering = { x: at.x, y: at.y - 1.25, size: isOwn ? 0.85 : 0.62, color: seatColor(seat) };
  write(brush, isOwn ? 'YOU' : `P${seat + 1}`, lettering);
}

/** The shield, the time left of a fright, and the turn that the player has asked for. */
function drawMarks(brush: Brush, moment: ChaseMoment, seat: number, heading: number): void {
  const { shieldFrames = 0, wish = heading } = moment.next.runners.get(seat) ?? {};
  const { frightFrames } = moment.view;
  if (shieldFrames > 0) {
    brush.globalAlpha = Math.min(1, shieldFrames / 20);
    disc(brush, `${PALETTE.white}20`, 0, 0, 0.78);
    stroke(brush, ring(0.78), `${PALETTE.white}b0`, 0.05);
    brush.globalAlpha = 1;
  }
  if (frightFrames > 0) {
    const left = ring(0.9, (frightFrames - moment.fraction) / FRIGHT_FRAMES);
    stroke(brush, left, PALETTE.night, 0.24);
    stroke(brush, left, PALETTE.power, 0.14);
  }
  if (seat !== moment.seat || wish === heading) return;
  brush.save();
  brush.rotate(((wish - 1) * TURN) / 4);
  stroke(brush, new Path2D(CHEVRON), PALETTE.night, 0.26);
  stroke(brush, new Path2D(CHEVRON), seatColor(seat), 0.14);
  brush.restore();
}

function drawFirefly(brush: Brush, seat: number, color: string, flutter: number): void {
  brush.scale(0.0112, 0.0112);
  disc(brush, color, -24, 0, 33);
  disc(brush, PALETTE.white, -28, 0, 19);
  const wing = new Path2D(choose(WINGS, seat));
  for (const side of [1, -1]) {
    brush.save();
    brush.scale(1, side);
    brush.translate(12, -12);
    brush.rotate(0.85 + 0.3 * flutter);
    fill(brush, wing, '#dcefffc8');
    stroke(brush, wing, `${PALETTE.night}90`, 3);
    brush.restore();
  }
  stroke(brush, new Path2D(FEELERS), color, 6);
  disc(brush, `${PALETTE.night}90`, 20, 0, 32);
  disc(brush, color, 22, 0, 30);
  for (const side of [1, -1]) {
    disc(brush, PALETTE.night, 32, 13 * side, 8.5);
    disc(brush, PALETTE.white, 34, 13 * side - 2, 2.8);
  }
}
