import { stepX, stepY } from '../../../engine/pathfinding/grid.ts';
import type { Stage } from '../drawing.ts';
import { Stick, type DirectionListener } from './stick.ts';
import { styled } from './styled.ts';
import { guardTouches } from './touch-guard.ts';

/** In CSS pixels. The pad is three keys across, and each key takes a whole quarter of it. */
const KEY_SIZE = 52;
const DEAD_RADIUS = 12;

/** In the order of `Direction`. */
const LABELS = ['Up', 'Right', 'Down', 'Left'];

const RESTING = 'rgb(255 255 255 / 0.16)';
const PRESSED = 'rgb(255 255 255 / 0.55)';

/** Lays a pad over the stage until its signal aborts. A thumb can slide from key to key. */
export function showPad({ element, signal }: Stage, listener: DirectionListener): void {
  const pad = styled(
    'div',
    `bottom:calc(10px + env(safe-area-inset-bottom));width:${3 * KEY_SIZE}px;height:${3 * KEY_SIZE}px;
    border-radius:50%;background:rgb(0 0 0 / 0.35);box-shadow:0 0 0 1px ${RESTING};cursor:pointer`,
  );
  pad.setAttribute('role', 'group');
  pad.setAttribute('aria-label', 'Direction pad');
  const keys = LABELS.map((label, direction) => createKey(label, direction, listener));
  pad.append(...keys);
  guardTouches(pad, signal);
  keepUnderThumb(pad, signal);
  const stick = new Stick(DEAD_RADIUS, listener);
  followThumb(pad, (across, down) => {
    stick.lean(across, down);
    for (const [direction, { style }] of keys.entries())
      style.background = direction === stick.held ? PRESSED : RESTING;
  });
  element.after(pad);
  signal.addEventListener('abort', () => pad.remove());
}

function createKey(label: string, direction: number, listener: DirectionListener): HTMLElement {
  const [left, top] = [stepX(direction), stepY(direction)].map((step) => 100 / 3 + step * 28);
  const key = styled(
    'button',
    `left:${left}%;top:${top}%;width:${KEY_SIZE}px;height:${KEY_SIZE}px;border-radius:50%;
    background:${RESTING};transform:rotate(${direction * 90}deg)`,
  );
  key.append(styled('span', 'inset:33%;background:#fff;clip-path:polygon(50% 0,100% 80%,0 80%)'));
  key.setAttribute('type', 'button');
  key.setAttribute('aria-label', label);
  // A keyboard has arrows of its own. A click with no pointer behind it is a screen reader's.
  key.tabIndex = -1;
  key.addEventListener('click', ({ detail }) => detail === 0 && listener(direction));
  return key;
}

/** Below the game on an upright screen, and beside it on a wide one. */
function keepUnderThumb({ style }: HTMLElement, signal: AbortSignal): void {
  const wide = matchMedia('(orientation: landscape)');
  const place = (): void => {
    style.right = wide.matches
      ? 'calc(16px + env(safe-area-inset-right))'
      : `calc(50% - ${1.5 * KEY_SIZE}px)`;
  };
  wide.addEventListener('change', place, { signal });
  place();
}

/** Tells how far the latest touch is from the middle, and 0, 0 when it lifts. */
function followThumb(pad: HTMLElement, lean: (across: number, down: number) => void): void {
  let thumb: { id: number; middleX: number; middleY: number } | undefined;
  const move = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    if (thumb?.id === pointerId) lean(clientX - thumb.middleX, clientY - thumb.middleY);
  };
  pad.addEventListener('pointerdown', (event) => {
    const { x, y, width, height } = pad.getBoundingClientRect();
    thumb = { id: event.pointerId, middleX: x + width / 2, middleY: y + height / 2 };
    pad.setPointerCapture(event.pointerId);
    move(event);
  });
  pad.addEventListener('pointermove', move);
  pad.addEventListener('lostpointercapture', ({ pointerId }) => {
    if (thumb?.id !== pointerId) return;
    thumb = undefined;
    lean(0, 0);
  });
}
