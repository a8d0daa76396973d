import { stepX, stepY } from 'ghostloop/pathfinding';
import type { Mood } from '../rules/state.ts';
import { ghostColor, PALETTE, seatColor } from './palette.ts';

// Each figure is drawn about the origin, in tiles.

const TURN = 2 * Math.PI;

export interface GhostLook {
  readonly id: number;
  readonly heading: number;
  readonly mood: Mood;
  /** Its fright is about to end. */
  readonly isFlashing: boolean;
  readonly timeMs: number;
}

export interface RunnerLook {
  readonly seat: number;
  readonly heading: number;
  readonly isMoving: boolean;
  readonly hasShield: boolean;
  readonly timeMs: number;
}

/** A wisp: a flame that trails away from where it is going. */
export function drawGhost(context: CanvasRenderingContext2D, look: GhostLook): void {
  const { id, heading, mood, isFlashing, timeMs } = look;
  if (mood !== 'eaten') {
    const tip = 0.16 * Math.sin(timeMs / 130 + id) - 0.24 * stepX(heading);
    const frightColor = isFlashing ? PALETTE.white : PALETTE.frightened;
    context.fillStyle = mood === 'frightened' ? frightColor : ghostColor(id);
    context.beginPath();
    context.arc(0, 0.1, 0.48, 0, Math.PI);
    context.bezierCurveTo(-0.48, -0.3, tip - 0.05, -0.3, tip, -0.72);
    context.bezierCurveTo(tip + 0.25, -0.4, 0.48, -0.3, 0.48, 0.1);
    context.fill();
  }
  if (mood === 'frightened') {
    discs(
      context,
      isFlashing ? PALETTE.night : PALETTE.white,
      0.07,
      [-0.17, 0.02],
      [0.17, 0.02],
      [0, 0.3],
    );
    return;
  }
  const [x, y] = [0.07 * stepX(heading), 0.08 + 0.07 * stepY(heading)];
  discs(context, PALETTE.white, 0.15, [-0.18, 0.08], [0.18, 0.08]);
  discs(context, PALETTE.night, 0.08, [x - 0.18, y], [x + 0.18, y]);
}

/** A firefly. */
export function drawRunner(context: CanvasRenderingContext2D, look: RunnerLook): void {
  const { seat, heading, isMoving, hasShield, timeMs } = look;
  const color = seatColor(seat);
  context.rotate(((heading - 1) * TURN) / 4);
  discs(context, `${color}30`, 0.68, [0, 0]);
  if (hasShield) {
    context.strokeStyle = color;
    context.lineWidth = 0.06;
    context.stroke();
  }
  const spread = 0.75 + (isMoving ? 0.3 * Math.sin(timeMs / 35) : 0);
  context.fillStyle = `${PALETTE.white}b0`;
  for (const side of [-1, 1]) {
    context.beginPath();
    context.ellipse(-0.14, side * 0.36 * spread, 0.36, 0.17, -side * spread, 0, TURN);
    context.fill();
  }
  discs(context, color, 0.34, [0.12, 0]);
  discs(context, color, 0.25, [-0.24, 0]);
  discs(context, PALETTE.night, 0.075, [0.26, -0.14], [0.26, 0.14]);
}

export function discs(
  context: CanvasRenderingContext2D,
  color: string,
  radius: number,
  ...centres: (readonly [number, number])[]
): void {
  context.fillStyle = color;
  context.beginPath();
  for (const [x, y] of centres) {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, TURN);
  }
  context.fill();
}
