import type { Stage } from '../drawing.ts';
import { directionOf, type DirectionListener } from './stick.ts';

/** In CSS pixels. Short, since a turn should not wait for the finger to lift. */
const SWIPE_DISTANCE = 16;

/** One touch can swipe several ways in turn. */
export function onSwipe({ element, signal }: Stage, listener: DirectionListener): void {
  let touch: { id: number; x: number; y: number; direction?: number } | undefined;
  const press = ({ pointerId: id, clientX: x, clientY: y }: PointerEvent): void => {
    touch = { id, x, y };
    element.setPointerCapture(id);
  };
  const move = ({ pointerId: id, clientX: x, clientY: y }: PointerEvent): void => {
    if (touch?.id !== id) return;
    const direction = directionOf(x - touch.x, y - touch.y, SWIPE_DISTANCE);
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
