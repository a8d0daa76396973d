import type { Vitals } from '../protocol/insight.ts';

const WINDOW_MS = 1000;

/** Sums frames up once a second, so that the figures can be read, and cost few bytes to send. */
export class VitalsMeter {
  vitals: Vitals = { fanOut: 0, frameMicroseconds: 0 };
  #window = { endMs: -Infinity, frames: 0, workMs: 0, fanOut: 0 };

  note(nowMs: number, frame: { workMs: number; fanOut: number }): void {
    const frames = this.#window.frames + 1;
    const workMs = this.#window.workMs + frame.workMs;
    const fanOut = Math.max(this.#window.fanOut, frame.fanOut);
    this.#window = { endMs: this.#window.endMs, frames, workMs, fanOut };
    if (nowMs < this.#window.endMs) return;
    this.vitals = { fanOut, frameMicroseconds: Math.max(0, Math.round((1000 * workMs) / frames)) };
    this.#window = { endMs: nowMs + WINDOW_MS, frames: 0, workMs: 0, fanOut: 0 };
  }
}
