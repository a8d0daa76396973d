const VIEW_WINDOW_MS = 2000;
const LEAD_SAMPLES = 32;

/** About one command in twenty may then miss its frame. A longer lead shows others less truly. */
const LEAD_QUANTILE = 0.9;
const LEAD_MARGIN_FRAMES = 0.25;
const FIRST_LEAD_FRAMES = 3;

/** A message that took this much longer than most met a cold start, which the next will not. */
const MAX_SPREAD_FRAMES = 3;

/** The clock corrects itself by running this much faster or slower, which nobody sees. */
const SLEW = 0.1;
const JUMP_FRAMES = 8;

/**
 * The frame that the player is on: far enough ahead of the master that a command given now gets
 * there just in time. Views tell where the master was, and their echoes how far ahead that is.
 */
export class FrameClock {
  readonly #frameMs: number;
  #views: { atMs: number; offset: number }[] = [];
  #leads: number[] = [];
  #viewOffset = 0;
  #leadFrames = FIRST_LEAD_FRAMES;
  #shown: { atMs: number; offset: number } | undefined;

  constructor(frameMs: number) {
    this.#frameMs = frameMs;
  }

  /** About the round trip to the master, in frames. */
  get leadFrames(): number {
    return this.#leadFrames;
  }

  /** Whether the lead is measured. Over HTTP no echo comes, and it stays a guess. */
  get hasEcho(): boolean {
    return this.#leads.length > 0;
  }

  /** A new master counts frames from another moment. The lead, which is the network's, stays. */
  restart(): void {
    this.#views = [];
  }

  sawView(frame: number, nowMs: number): void {
    this.#views = this.#views.filter(({ atMs }) => atMs > nowMs - VIEW_WINDOW_MS);
    this.#views.push({ atMs: nowMs, offset: frame - nowMs / this.#frameMs });
    // The view that was delayed least says most about the master's clock.
    this.#viewOffset = Math.max(...this.#views.map(({ offset }) => offset));
  }

  /** A message sent at `sentAtMs` was in time for `frame`, and for none before it. */
  sawEcho(sentAtMs: number, frame: number): void {
    const lead = frame - 1 - (sentAtMs / this.#frameMs + this.#viewOffset);
    this.#leads = [...this.#leads, lead].slice(-LEAD_SAMPLES);
    const sorted = this.#leads.toSorted((first, second) => first - second);
    const enough = sorted[Math.floor(sorted.length * LEAD_QUANTILE)] ?? lead;
    const usual = sorted[Math.floor((sorted.length - 1) / 2)] ?? lead;
    this.#leadFrames = Math.max(
      0,
      Math.min(enough, usual + MAX_SPREAD_FRAMES) + LEAD_MARGIN_FRAMES,
    );
  }

  /** With a fraction. */
  frameAt(nowMs: number): number {
    const target = this.#viewOffset + this.#leadFrames;
    const { atMs, offset } = this.#shown ?? { atMs: nowMs, offset: target };
    const most =
      Math.abs(target - offset) > JUMP_FRAMES ? Infinity : (SLEW * (nowMs - atMs)) / this.#frameMs;
    this.#shown = {
      atMs: nowMs,
      offset: offset + Math.max(-most, Math.min(most, target - offset)),
    };
    return nowMs / this.#frameMs + this.#shown.offset;
  }
}
