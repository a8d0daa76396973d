import type { Drawing } from './drawing.ts';
import type { Match } from './match.ts';
import { Preferences } from './preferences.ts';

export interface ShowOptions {
  /** Abort it to stop drawing and listening. */
  readonly signal: AbortSignal;
  /** The defaults, not remembered, unless given. */
  readonly preferences?: Preferences;
}

/** Draws a match on a canvas at the display's rate, as sharp as the screen allows. */
export function showMatch(
  canvas: HTMLCanvasElement,
  match: Match,
  drawing: Drawing,
  { signal, preferences = new Preferences() }: ShowOptions,
): void {
  const context = canvas.getContext('2d', { alpha: false });
  if (context === null) throw new Error('This browser cannot draw on a canvas.');
  const painter = drawing.start(match, { element: canvas, signal, preferences });
  const paint = (timeMs: number): void => {
    if (signal.aborted) return;
    requestAnimationFrame(paint);
    const { clientWidth: width, clientHeight: height } = canvas;
    const pixelRatio = devicePixelRatio;
    const [across, down] = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    const moment = match.moment();
    if (moment && width * height > 0)
      painter.draw(
        { context, width, height, pixelRatio, timeMs, effects: 'full', isCalm: false },
        moment,
      );
  };
  requestAnimationFrame(paint);
}
