import { Direction } from '../../../engine/pathfinding/grid.ts';
import type { Stage } from '../drawing.ts';
import { Stick, type DirectionListener } from './stick.ts';

/** Browsers send no event for a press. This is more often than the display draws. */
const POLL_MS = 8;

/** Of the stick's travel. Well past the drift of a worn one. */
const PRESS_AT = 0.5;

/** The d-pad's buttons in the standard mapping. */
export const BUTTONS = new Map([
  [12, Direction.up],
  [13, Direction.down],
  [14, Direction.left],
  [15, Direction.right],
]);

type Reader = (gamepad: Gamepad) => void;

/** The d-pad and left stick of every gamepad. */
export function onGamepad({ signal }: Stage, listener: DirectionListener): void {
  const readers: Reader[] = [];
  pollGamepads(signal, (gamepads) => {
    for (const gamepad of gamepads) (readers[gamepad.index] ??= createReader(listener))(gamepad);
  });
}

/** Nothing is polled while there is no gamepad: `read` is told once that the last has gone. */
export function pollGamepads(signal: AbortSignal, read: (gamepads: Gamepad[]) => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const poll = (): void => {
    clearTimeout(timer);
    const gamepads = signal.aborted ? [] : connectedGamepads();
    if (gamepads.length > 0) timer = setTimeout(poll, POLL_MS);
    read(gamepads);
  };
  addEventListener('gamepadconnected', poll, { signal });
  poll();
}

function connectedGamepads(): Gamepad[] {
  try {
    return [...navigator.getGamepads()].filter((gamepad) => gamepad !== null);
  } catch {
    // Some browsers keep gamepads from a frame, or from a page that is not secure.
    return [];
  }
}

function createReader(listener: DirectionListener): Reader {
  const stick = new Stick(PRESS_AT, listener);
  const held = new Set<number>();
  return ({ axes: [across = 0, down = 0], buttons }) => {
    stick.lean(across, down);
    for (const [button, direction] of BUTTONS) {
      if (!buttons[button]?.pressed) held.delete(button);
      else if (!held.has(button)) {
        held.add(button);
        listener(direction);
      }
    }
  };
}
