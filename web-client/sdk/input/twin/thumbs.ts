import { Angle } from '../../../../engine/arithmetic/angle.ts';
import type { Stage } from '../../drawing.ts';
import type { Hands } from './hands.ts';
import { ThumbStick } from './thumb-stick.ts';

const SLACK = Angle.TURN / 28;

/** A thumb on the left half moves, and one on the right fires. A second takes the stick that is free. */
export function followThumbs({ element, signal }: Stage, changed: () => void): Hands {
  const [mover, firer] = [new ThumbStick('left', 'Move'), new ThumbStick('right', 'Aim and fire')];
  const sticks = [mover, firer];
  const show = (): void => element.after(mover.element, firer.element);
  const heldBy = ({ pointerId }: PointerEvent): ThumbStick | undefined =>
    sticks.find((stick) => stick.pointerId === pointerId);
  const land = ({ pointerType, pointerId, offsetX: x, offsetY: y }: PointerEvent): void => {
    if (pointerType === 'mouse') return;
    const nearestFirst = x < element.clientWidth / 2 ? sticks : [firer, mover];
    nearestFirst.find((stick) => stick.pointerId === undefined)?.land(pointerId, { x, y });
    element.setPointerCapture(pointerId);
    show();
  };
  const slide = (event: PointerEvent): void => {
    heldBy(event)?.slide({ x: event.offsetX, y: event.offsetY });
    changed();
  };
  const lift = (event: PointerEvent): void => {
    heldBy(event)?.lift();
    changed();
  };
  element.addEventListener('pointerdown', land, { signal });
  element.addEventListener('pointermove', slide, { signal });
  for (const name of ['pointerup', 'pointercancel'] as const)
    element.addEventListener(name, lift, { signal });
  signal.addEventListener('abort', () => sticks.forEach((stick) => stick.element.remove()));
  if (matchMedia('(pointer: coarse)').matches) show();
  return {
    move: () => mover.angle,
    fire: () => firer.angle,
    slack: SLACK,
    release: () => sticks.forEach((stick) => stick.lift()),
  };
}
