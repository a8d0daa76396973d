import { DeviceCheck } from './checks/device-check.ts';
import type { Drawing, Stage } from './drawing.ts';
import { guardTouches } from './input/touch-guard.ts';
import type { Match } from './match.ts';
import { followChanges } from './output/follow-changes.ts';
import { keepAwake } from './output/wake-lock.ts';
import { Preferences } from './preferences.ts';

/** How to show a match. */
export interface ShowOptions {
  /** Abort it to stop drawing and listening. */
  readonly signal: AbortSignal;
  /** The defaults, not remembered, unless given. */
  readonly preferences?: Preferences;
  /** Becomes the stage's, for a game whose drawing leads from one room to another. */
  readonly travel?: Stage['travel'];
}

/**
 * Draws a match on a canvas at the display's rate, as sharp as the device can keep up with, and keeps
 * the screen awake. Give the canvas its size in CSS: its `width` and `height` follow from that.
 */
export function showMatch(
  canvas: HTMLCanvasElement,
  match: Match,
  drawing: Drawing,
  { signal, preferences = new Preferences(), travel }: ShowOptions,
): void {
  if (signal.aborted) return;
  const context = canvas.getContext('2d', { alpha: false });
  if (context === null) throw new Error('This browser cannot draw on a canvas.');
  guardTouches(canvas, signal);
  keepAwake(signal);
  preferences.follow('overlay', signal, (isOn) => match.askForInsight(isOn));
  const painter = drawing.start(match, { element: canvas, signal, preferences, travel });
  const momentAt = followChanges(match, painter, signal);
  const size = followSize(canvas, signal);
  const calm = matchMedia('(prefers-reduced-motion: reduce)');
  const device = new DeviceCheck(navigator);

  const paint = (timeMs: number): void => {
    if (signal.aborted) return;
    requestAnimationFrame(paint);
    const startedAtMs = performance.now();
    const moment = momentAt(timeMs);
    const { width, height } = size;
    if (moment === undefined || width * height === 0) return;
    const { effects, maxPixelRatio } = device.quality;
    const pixelRatio = Math.min(devicePixelRatio, maxPixelRatio);
    fit(canvas, Math.round(width * pixelRatio), Math.round(height * pixelRatio));
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    const isCalm = calm.matches;
    painter.draw({ context, width, height, pixelRatio, timeMs, effects, isCalm }, moment);
    device.drew(timeMs, performance.now() - startedAtMs);
  };
  requestAnimationFrame(paint);
}

/** The result keeps itself up to date. To ask the element on each frame would force a layout. */
function followSize(element: HTMLElement, signal: AbortSignal): { width: number; height: number } {
  const measure = (): { width: number; height: number } => ({
    width: element.clientWidth,
    height: element.clientHeight,
  });
  const size = measure();
  const observer = new ResizeObserver(() => Object.assign(size, measure()));
  observer.observe(element);
  signal.addEventListener('abort', () => observer.disconnect());
  return size;
}

/** Setting a canvas's size clears it, even to the size that it has. */
function fit(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
