import { Direction } from '../../engine/pathfinding/grid.ts';
import type { Stage } from './drawing.ts';

/** In CSS pixels. Short, since a turn should not wait for the finger to lift. */
const SWIPE_DISTANCE = 16;

/** By the key's place, so that WASD is the same shape on any layout. */
const KEYS: Readonly<Record<string, number>> = {
  ArrowUp: Direction.up,
  ArrowRight: Direction.right,
  ArrowDown: Direction.down,
  ArrowLeft: Direction.left,
  KeyW: Direction.up,
  KeyD: Direction.right,
  KeyS: Direction.down,
  KeyA: Direction.left,
};

/** Calls back with a `Direction` for each swipe. One touch can swipe several ways in turn. */
export function onSwipe({ element, signal }: Stage, listener: (direction: number) => void): void {
  let touch: { id: number; x: number; y: number; direction?: number } | undefined;
  const press = ({ pointerId: id, clientX: x, clientY: y }: PointerEvent): void => {
    touch = { id, x, y };
    element.setPointerCapture(id);
  };
  const move = ({ pointerId: id, clientX: x, clientY: y }: PointerEvent): void => {
    if (touch?.id !== id) return;
    const direction = directionOf(x - touch.x, y - touch.y);
    if (direction === undefined) return;
    if (direction !== touch.direction) listener(direction);
    touch = { id, x, y, direction };
  };
  const lift = ({ pointerId }: PointerEvent): void => {
    if (touch?.id === pointerId) touch = undefined;
  };
  element.addEventListener('pointerdown', press, { signal });
  element.addEventListener('pointermove', move, { signal });
  element.addEventListener('lostpointercapture', lift, { signal });
}

/** Calls back with a `Direction` for each press of an arrow key, or of W, A, S or D. */
export function onArrowKey({ signal }: Stage, listener: (direction: number) => void): void {
  const press = (event: KeyboardEvent): void => {
    const direction = KEYS[event.code];
    if (direction === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isInForm(event.target)) return;
    event.preventDefault();
    if (!event.repeat) listener(direction);
  };
  addEventListener('keydown', press, { signal });
}

/** Keys that are pressed in a field or a dialog, such as a chat, are not meant for the game. */
function isInForm(target: EventTarget | null): boolean {
  const typing = 'input, textarea, select, dialog, [contenteditable]';
  return target instanceof Element && target.closest(typing) !== null;
}

function directionOf(across: number, down: number): number | undefined {
  if (Math.max(Math.abs(across), Math.abs(down)) < SWIPE_DISTANCE) return undefined;
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? Direction.right : Direction.left;
  return down > 0 ? Direction.down : Direction.up;
}
