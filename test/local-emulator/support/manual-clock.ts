import type { Clock } from '../../../local-emulator/index.ts';

/** Stands still until told to move. It jumps, so a repeating timer fires once in each advance. */
export class ManualClock implements Clock {
  readonly #epochMs = Math.floor(Date.now() / 60_000) * 60_000;
  readonly #timers = new Set<{ dueMs: number; callback: () => void }>();
  #elapsedMs = 0;

  now(): number {
    return this.#epochMs + this.#elapsedMs;
  }

  monotonicMs(): number {
    return this.#elapsedMs;
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer = { dueMs: this.#elapsedMs + delayMs, callback };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** How long each pending timer has left. */
  get waitsMs(): number[] {
    return [...this.#timers].map(({ dueMs }) => dueMs - this.#elapsedMs);
  }

  /** Resolves once what the timers set off has had a turn of the event loop. */
  async advance(ms: number): Promise<void> {
    this.#elapsedMs += ms;
    const due = [...this.#timers].filter(({ dueMs }) => dueMs <= this.#elapsedMs);
    for (const timer of due.toSorted((a, b) => a.dueMs - b.dueMs)) {
      if (this.#timers.delete(timer)) timer.callback();
    }
    await new Promise((resolve) => setImmediate(resolve));
  }
}

/** Skips delays of under a second, and notes them. */
export class SkippingClock extends ManualClock {
  readonly skippedMs: number[] = [];
  isSkipping = true;

  override after(delayMs: number, callback: () => void): () => void {
    if (!this.isSkipping || delayMs >= 1000) return super.after(delayMs, callback);
    this.skippedMs.push(delayMs);
    const immediate = setImmediate(callback);
    return () => clearImmediate(immediate);
  }
}
