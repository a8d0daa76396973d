import type { Game, Scene } from '../../engine/game/definition.ts';
import type { OptionValues } from '../../engine/game/options.ts';
import type { Match } from './match.ts';
import type { Moment } from './predictor.ts';

/** Where a game draws. The context is scaled so that its units are CSS pixels. */
export interface Surface {
  readonly context: CanvasRenderingContext2D;
  readonly width: number;
  readonly height: number;
  /** Device pixels to a CSS pixel. */
  readonly pixelRatio: number;
  readonly timeMs: number;
}

export interface Stage {
  /** The element to take touches from. */
  readonly element: HTMLElement;
  /** Aborted when the match leaves the screen. */
  readonly signal: AbortSignal;
}

/** One figure in the bar above the game. It is shown as text, which a screen reader can read. */
export interface Readout {
  readonly label: string;
  readonly value: string;
  /** A CSS colour. */
  readonly color?: string;
}

/** A game's `draw` entry. */
export interface Drawing<
  View = unknown,
  Options = OptionValues,
  World = unknown,
  Commands = Record<string, unknown>,
> {
  /** How to play, in a line. */
  readonly hint?: string;
  /** Hooks up the input, and returns what draws each of the display's frames. */
  start(
    match: Match<View, Options, World, Commands>,
    stage: Stage,
  ): { draw(surface: Surface, moment: Moment<View, Options, World>): void };
  readouts?(scene: Scene<View, Options, World>): Readout[];
}

/** Gives a game's drawing the types of its rules. */
export function defineDrawing<State, Options, World, View, Commands, Tasks, Briefing>(
  rules: Game<State, Options, World, View, Commands, Tasks, Briefing>,
  drawing: NoInfer<Drawing<View, Options, World, Commands>>,
): Drawing;
export function defineDrawing(_rules: Game, drawing: Drawing): Drawing {
  return drawing;
}

/** Draws a match on a canvas at the display's rate, as sharp as the screen allows. */
export function showMatch(
  canvas: HTMLCanvasElement,
  match: Match,
  drawing: Drawing,
  signal: AbortSignal,
): void {
  const context = canvas.getContext('2d', { alpha: false });
  if (context === null) throw new Error('This browser cannot draw on a canvas.');
  const painter = drawing.start(match, { element: canvas, signal });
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
      painter.draw({ context, width, height, pixelRatio, timeMs }, moment);
  };
  requestAnimationFrame(paint);
}
