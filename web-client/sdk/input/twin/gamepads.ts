import { Angle } from '../../../../engine/arithmetic/angle.ts';
import { stepX, stepY } from '../../../../engine/pathfinding/grid.ts';
import type { Stage } from '../../drawing.ts';
import { BUTTONS, pollGamepads } from '../gamepad.ts';
import { angleOfLean, type Hands } from './hands.ts';

/** Of a stick's travel. It lets go nearer the middle than it takes hold, so a tremble is no press. */
const PRESS_AT = 0.45;
const RELEASE_AT = 0.3;

const SLACK = Angle.TURN / 32;

/** The left stick or the d-pad moves, and the right stick fires. */
export function followGamepads({ signal }: Stage, changed: () => void): Hands {
  let move: number | undefined;
  let fire: number | undefined;
  pollGamepads(signal, (gamepads) => {
    // A page in the background is told the sticks' last places, for as long as it is there.
    const heard = gamepads.length > 0 && document.hasFocus() ? gamepads : [];
    const first = (read: (gamepad: Gamepad) => number | undefined): number | undefined =>
      heard.map(read).find((angle) => angle !== undefined);
    const moved = first((gamepad) => angleOfPad(gamepad) ?? angleOfStick(gamepad, 0, move));
    const fired = first((gamepad) => angleOfStick(gamepad, 2, fire));
    if (moved === move && fired === fire) return;
    [move, fire] = [moved, fired];
    changed();
  });
  return {
    move: () => move,
    fire: () => fire,
    slack: SLACK,
    release: () => (move = fire = undefined),
  };
}

function angleOfStick(
  { axes }: Gamepad,
  axis: number,
  held: number | undefined,
): number | undefined {
  const least = held === undefined ? PRESS_AT : RELEASE_AT;
  return angleOfLean(axes[axis] ?? 0, axes[axis + 1] ?? 0, least);
}

function angleOfPad({ buttons }: Gamepad): number | undefined {
  let [across, down] = [0, 0];
  for (const [button, direction] of BUTTONS) {
    if (!buttons[button]?.pressed) continue;
    across += stepX(direction);
    down += stepY(direction);
  }
  return angleOfLean(across, down, 1);
}
