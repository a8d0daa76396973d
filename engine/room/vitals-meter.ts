import { NO_VITALS, type Vitals } from '../protocol/insight.ts';

const SECOND_MS = 1000;

/** Sums frames up once a second, so that the figures can be read, and cost few bytes to send. */
export class VitalsMeter {
  vitals: Vitals = NO_VITALS;
  #second = { endMs: -Infinity, frames: 0, workMs: 0, fanOut: 0 };

  note(nowMs: number, frame: { workMs: number; fanOut: number }): void {
    const frames = this.#second.frames + 1;
    const workMs = this.#second.workMs + frame.workMs;
    const fanOut = Math.max(this.#second.fanOut, frame.fanOut);
    this.#second = { endMs: this.#second.endMs, frames, workMs, fanOut };
    if (nowMs < this.#second.endMs) return;
    this.vitals = { fanOut, frameMicroseconds: Math.max(0, Math.round((1000 * workMs) / frames)) };
    this.#second = { endMs: nowMs + SECOND_MS, frames: 0, workMs: 0, fanOut: 0 };
  }
}
