import type { Moment } from './predictor.ts';

const HALF_LIFE_MS = 60;

/** No correction moves faster than the longest one would, evenly, in this time. */
const FASTEST_MS = 250;

/** After a gap this long between drawn frames, as in a hidden tab, everything is simply there. */
const LONGEST_GAP_MS = 250;

/** The same goes for a match that leaps ahead, as after a reconnection. */
const LONGEST_STEP_FRAMES = 16;

/** An offset below this share of `longestGlide` is too small to see. */
const NEGLIGIBLE = 0.002;

/** A place, in any unit. */
export interface Point {
  /** Across. */
  readonly x: number;
  /** Down. */
  readonly y: number;
}

/** What a {@link Glide} must know of a game. */
export interface GlideSetup<Shown> {
  /** Where a figure truly is at a moment; `undefined` if it is not there. */
  locate(moment: Shown, key: number): Point | undefined;
  /** A longer correction, such as a respawn, is shown as a jump. In `locate`'s units. */
  readonly longestGlide: number;
}

/**
 * Hides corrections. When a new view says that a figure is elsewhere than was predicted, the figure
 * is drawn where it was, and the difference fades. Its own movement is never smoothed or delayed.
 */
export class Glide<View, Options, World> {
  readonly #setup: GlideSetup<Moment<View, Options, World>>;
  readonly #offsets = new Map<number, Point>();
  /** The figures whose correction for this drawn frame is in `#offsets`. */
  readonly #corrected = new Set<number>();
  #moment: Moment<View, Options, World> | undefined;
  /** This instant, as the last drawn frame's prediction had it. */
  #former: Moment<View, Options, World> | undefined;
  #timeMs = -Infinity;

  constructor(setup: GlideSetup<Moment<View, Options, World>>) {
    this.#setup = setup;
  }

  /** Call once for each drawn frame, before {@link place}. */
  advance(moment: Moment<View, Options, World>, timeMs: number): void {
    const gapMs = timeMs - this.#timeMs;
    const isSteady = gapMs <= LONGEST_GAP_MS;
    const before = this.#moment?.prediction;
    const at = moment.frame + moment.fraction;
    const isNear = Math.abs(moment.frame - (this.#moment?.frame ?? 0)) <= LONGEST_STEP_FRAMES;
    this.#former = isSteady && isNear && before !== moment.prediction ? before?.at(at) : undefined;
    this.#corrected.clear();
    if (isSteady && isNear) this.#fade(gapMs);
    else this.#offsets.clear();
    this.#moment = moment;
    this.#timeMs = timeMs;
  }

  /** Where to draw a figure. */
  place(key: number): Point | undefined {
    const truth = this.#moment && this.#setup.locate(this.#moment, key);
    if (truth === undefined) return undefined;
    if (this.#former && !this.#corrected.has(key))
      this.#correct(key, this.#setup.locate(this.#former, key) ?? truth, truth);
    const offset = this.#offsets.get(key);
    return offset ? { x: truth.x + offset.x, y: truth.y + offset.y } : truth;
  }

  #correct(key: number, expected: Point, truth: Point): void {
    if (expected.x === truth.x && expected.y === truth.y) return;
    this.#corrected.add(key);
    const { x, y } = this.#offsets.get(key) ?? { x: 0, y: 0 };
    const offset = { x: x + expected.x - truth.x, y: y + expected.y - truth.y };
    if (Math.hypot(offset.x, offset.y) > this.#setup.longestGlide) this.#offsets.delete(key);
    else this.#offsets.set(key, offset);
  }

  #fade(gapMs: number): void {
    const { longestGlide } = this.#setup;
    const longestStep = (longestGlide * gapMs) / FASTEST_MS;
    for (const [key, { x, y }] of this.#offsets) {
      const length = Math.hypot(x, y);
      const left = Math.max(length * 0.5 ** (gapMs / HALF_LIFE_MS), length - longestStep);
      if (left < longestGlide * NEGLIGIBLE) this.#offsets.delete(key);
      else this.#offsets.set(key, { x: (x * left) / length, y: (y * left) / length });
    }
  }
}
