const WINDOW_MS = 1000;

/** Above this share of the time, frames have no slack left for a checkpoint or a burst. */
const BUSY_SHARE = 0.75;

/** Code that has just been loaded is slow for a moment, which is no reason to split. */
const WINDOWS_IN_A_ROW = 3;

/** Tells when a master's own work is too much. Waiting on a throttled service does not count. */
export class Strain {
  readonly #busyMs: () => number;
  #window: { startMs: number; busyMs: number } | undefined;
  #busyWindows = 0;

  constructor(busyMs: () => number) {
    this.#busyMs = busyMs;
  }

  /** Call often. True once for each spell of overload. */
  isTooHigh(nowMs: number): boolean {
    const window = this.#window;
    if (window !== undefined && nowMs - window.startMs < WINDOW_MS) return false;
    this.#window = { startMs: nowMs, busyMs: this.#busyMs() };
    if (window === undefined) return false;
    const share = (this.#window.busyMs - window.busyMs) / (nowMs - window.startMs);
    this.#busyWindows = share > BUSY_SHARE ? this.#busyWindows + 1 : 0;
    if (this.#busyWindows < WINDOWS_IN_A_ROW) return false;
    this.#busyWindows = 0;
    return true;
  }
}
