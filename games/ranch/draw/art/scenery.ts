import { Paint, type Brush } from 'ghostloop/client';
import { CROP_NAMES } from '../../rules/measures.ts';
import { paintCrop } from './crops.ts';
import { BARN, CREAM, GOLD, INK, LEAF, ROSE, SOIL, WOOD } from './palette.ts';
import { at, line, oval, shadow, shape } from './strokes.ts';

// Each stands on the origin, and is measured in tiles.

const AWNING_STRIPES = [-1.8, -0.6, 0.6]
  .map((left) => `M${left} -1.2l${-left / 9} -.6h.533L${left + 0.6} -1.2q-.3 .3-.6 0z`)
  .join('');

export function paintTree(brush: Brush): void {
  shadow(brush, 0.7);
  shape(brush, 'M-.14 0l.04-.8h.2l.04.8z', SOIL);
  shape(brush, 'M-.5-.6C-1-.7-.95-1.4-.55-1.45C-.5-2.05.5-2.05.55-1.45C.95-1.4 1-.7.5-.6z', LEAF);
  shape(brush, oval(-0.35, -1, 0.08) + oval(0.1, -1.5, 0.08) + oval(0.42, -0.95, 0.08), BARN, 0);
}

export function paintBarn(brush: Brush): void {
  shadow(brush, 1.4);
  shape(brush, 'M-1.1 0v-1.1l.4-.55L0-1.95l.7.3l.4.55V0z', BARN);
  line(brush, 'M-1.2-1.05l.45-.63L0-2l.75.32l.45.63', SOIL, 0.16);
  line(brush, 'M-.45-.06v-.8h.9v.8zl.9-.8M-.45-.86l.9.8', CREAM, 0.07);
  shape(brush, oval(0, -1.35, 0.17), GOLD);
}

export function paintStall(brush: Brush): void {
  shadow(brush, 1.9);
  line(brush, 'M-1.5 0v-1.3M1.5 0v-1.3', SOIL, 0.12);
  for (const [index, crop] of CROP_NAMES.entries())
    at(brush, { x: 0.7 * index - 1.05, y: -0.45 }, 0.55, () => paintCrop(brush, crop));
  shape(brush, 'M-1.6 0v-.5h3.2V0z', WOOD);
  shape(brush, `M-1.8-1.2l.2-.6h3.2l.2.6${'q-.3 .3-.6 0'.repeat(6)}z`, CREAM);
  shape(brush, AWNING_STRIPES, BARN);
  Paint.write(brush, 'Stall', { x: 0, y: -0.24, size: 0.32, color: CREAM });
}

export function paintSignpost(brush: Brush, text: string): void {
  shadow(brush, 0.3);
  line(brush, 'M0 0v-.6', SOIL, 0.13);
  shape(brush, 'M-.8-1.1h1.4l.3.3l-.3.3h-1.4z', WOOD);
  Paint.write(brush, text, { x: -0.03, y: -0.79, size: 0.32, color: CREAM });
}

/** Runs to the right from the origin. */
export function paintFence(brush: Brush, length: number): void {
  const posts = Array.from({ length: length + 1 }, (_, x) => `M${x} 0v-.5`).join('');
  for (const path of [`M0-.15h${length}M0-.36h${length}`, posts]) {
    line(brush, path, INK, 0.14);
    line(brush, path, CREAM, 0.075);
  }
}

/** Tufts and flowers, scattered the same way each time over and around a place. */
export function paintMeadow(brush: Brush): void {
  for (let index = 0; index < 110; index++) {
    const share = Paint.scatter(index);
    const place = { x: 25 * share.x - 8, y: 18 * share.y - 3 };
    at(brush, place, 1, () => {
      if (index % 4 > 0) return line(brush, 'M-.1-.12L-.05 0M0-.17V0M.1-.12L.05 0', '#6fb455');
      Paint.disc(brush, index % 8 ? CREAM : ROSE, 0, 0, 0.09);
      Paint.disc(brush, GOLD, 0, 0, 0.035);
    });
  }
}
