import type { Camera, Point, Sparks } from 'ghostloop/client';
import type { Grid } from 'ghostloop/pathfinding';
import { POWER_POINTS } from '../rules/board.ts';
import type { Cue } from './cues.ts';
import { ghostColor, PALETTE, seatColor } from './palette.ts';

/** Where fireworks go off, as shares of the screen. */
const FIREWORKS = [
  [0.25, 0.15],
  [0.75, 0.2],
  [0.5, 0.42],
  [0.22, 0.62],
  [0.78, 0.58],
] as const;

/** Marks a cue in the maze. */
export function celebrate(sparks: Sparks, cue: Cue, grid: Grid, camera: Camera): void {
  if (cue.kind === 'cleared') return setOffFireworks(sparks, camera);
  if (!('cell' in cue)) return;
  const point = { x: grid.x(cue.cell), y: grid.y(cue.cell) };
  // Scores stay clear of the screen's sides.
  const label = { ...point, x: Math.max(camera.left + 1.3, Math.min(camera.right - 2.3, point.x)) };
  switch (cue.kind) {
    case 'pellet':
      return sparks.burst(point, PALETTE.pellet, 3, 0.6);
    case 'power':
      sparks.ripple(point, PALETTE.power, 9);
      sparks.burst(point, PALETTE.power, 12, 2);
      return sparks.score(label, `+${POWER_POINTS}`, PALETTE.power, 0.8);
    case 'feast':
      sparks.ripple(point, PALETTE.white, 1.6);
      sparks.burst(point, PALETTE.frightened, 10, 1.8);
      return sparks.score(label, `+${cue.points}`, seatColor(cue.seat), cue.isOwn ? 1.1 : 0.75);
    case 'caught':
      sparks.ripple(point, PALETTE.danger, 3);
      return sparks.burst(point, seatColor(cue.seat), 22, 3);
  }
}

function setOffFireworks(sparks: Sparks, { left, top, right, bottom }: Camera): void {
  FIREWORKS.forEach(([across, down], index) => {
    const point: Point = { x: left + across * (right - left), y: top + down * (bottom - top) };
    sparks.burst(point, index % 2 === 0 ? seatColor(index / 2) : ghostColor(index), 32, 5);
  });
}
