import type { Brush } from 'ghostloop/client';
import type { Crop } from '../../rules/measures.ts';
import { LEAF } from './palette.ts';
import { line, oval, shape } from './strokes.ts';

/** Each stands on the origin, and is about a unit tall. */
const PAINTERS: Readonly<Record<Crop, (brush: Brush) => void>> = {
  radish(brush) {
    shape(brush, 'M0-.55Q-.42-.7-.3-1Q-.04-.92 0-.55Q.04-.92.3-1Q.42-.7 0-.55z', LEAF);
    shape(
      brush,
      'M0 0Q-.04-.1-.16-.16C-.42-.34-.26-.64 0-.64C.26-.64.42-.34.16-.16Q.04-.1 0 0z',
      '#f0507a',
    );
  },
  sweetpea(brush) {
    shape(brush, 'M-.4-.08Q-.5-.86.4-.92Q.46-.16-.4-.08z', '#7fd05a');
    shape(
      brush,
      oval(-0.16, -0.33, 0.11) + oval(0, -0.51, 0.11) + oval(0.16, -0.68, 0.11),
      '#d4f59a',
      0.03,
    );
  },
  pumpkin(brush) {
    shape(brush, 'M-.07-.7L-.02-.92H.14L.07-.7z', LEAF);
    shape(brush, oval(0, -0.38, 0.48, 0.36), '#ff9a3c');
    line(brush, oval(0, -0.38, 0.2, 0.35), '#c9641c', 0.035);
  },
  mint(brush) {
    line(brush, 'M0 0V-.6');
    shape(
      brush,
      'M0-.16Q-.46-.14-.46-.54Q-.08-.56 0-.16Q.08-.56.46-.54Q.46-.14 0-.16zM0-.5Q-.3-.76 0-1Q.3-.76 0-.5z',
      '#5fe0b0',
    );
  },
};

export function paintCrop(brush: Brush, crop: Crop): void {
  PAINTERS[crop](brush);
}
