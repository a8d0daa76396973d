import { Paint, type Camera, type Surface } from 'ghostloop/client';
import type { GridShape } from 'ghostloop/pathfinding';
import { PALETTE } from './palette.ts';

const MOTE_COUNT = 32;

/**
 * Far-off fireflies in the night around the maze. They keep off it, where they would pass for
 * pellets. The context's units are tiles.
 */
export function drawMotes(surface: Surface, camera: Camera, map: GridShape): void {
  const { context, isCalm } = surface;
  const { left, top, right, bottom } = camera;
  const seconds = isCalm ? 0 : surface.timeMs / 1000;
  for (let mote = 0; mote < MOTE_COUNT; mote++) {
    const share = Paint.scatter(mote);
    const drift = seconds / 3 + mote * mote;
    const x = left + (right - left) * share.x + Math.sin(drift);
    const y = top + (bottom - top) * share.y + Math.cos(0.7 * drift);
    const tilesOff = Math.max(-1 - x, x - map.width, -1 - y, y - map.height);
    if (tilesOff <= 0) continue;
    context.globalAlpha = Math.min(1, tilesOff) * (0.3 + 0.25 * Math.sin(seconds + 2 * mote));
    const color = mote % 3 === 0 ? PALETTE.power : PALETTE.pellet;
    Paint.disc(context, color, x, y, 0.04 + 0.015 * (mote % 4));
  }
}
