import { Direction } from '../../../engine/pathfinding/grid.ts';
import type { Stage } from '../drawing.ts';
import type { DirectionListener } from './stick.ts';

/** By the key's place, so that WASD is the same shape on any layout. */
export const KEYS: Readonly<Record<string, number>> = {
  ArrowUp: Direction.up,
  ArrowRight: Direction.right,
  ArrowDown: Direction.down,
  ArrowLeft: Direction.left,
  KeyW: Direction.up,
  KeyD: Direction.right,
  KeyS: Direction.down,
  KeyA: Direction.left,
};

export function onArrowKey({ signal }: Stage, listener: DirectionListener): void {
  const press = (event: KeyboardEvent): void => {
    const direction = KEYS[event.code];
    if (direction === undefined || !isForGame(event)) return;
    event.preventDefault();
    if (!event.repeat) listener(direction);
  };
  addEventListener('keydown', press, { signal });
}

/** A shortcut is the browser's. */
export function isForGame({ ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  return !ctrlKey && !metaKey && !altKey && !isInForm(target);
}

/** Keys that are pressed in a field or a dialog, such as a chat, are not meant for the game. */
export function isInForm(target: EventTarget | null): boolean {
  const typing = 'input, textarea, select, dialog, [contenteditable]';
  return target instanceof Element && target.closest(typing) !== null;
}
