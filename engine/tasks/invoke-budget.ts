/** A master's share of the account's Lambda quotas, for its slaves. */
export interface Allowance {
  readonly invokesPerSecond: number;
  readonly concurrentInvokes: number;
}

/** Unused Invokes are saved up for this long, since Lambda counts them by the second. */
const BURST_MS = 200;
const RECOVERY_MS = 1000;

/** How many slaves may be invoked right now. It narrows by half on a 429 and recovers by one. */
export class InvokeBudget {
  allowance: Allowance;
  #inFlight = 0;
  #tokens = Infinity;
  #refilledAtMs = 0;
  #narrowedWidth = Infinity;
  #narrowedAtMs = 0;

  constructor(allowance: Allowance) {
    this.allowance = allowance;
  }

  available(nowMs: number): number {
    const { invokesPerSecond, concurrentInvokes } = this.allowance;
    const earned = ((nowMs - this.#refilledAtMs) * invokesPerSecond) / 1000;
    const burst = Math.max(2, (invokesPerSecond * BURST_MS) / 1000);
    this.#tokens = Math.min(burst, this.#tokens + (earned || 0));
    this.#refilledAtMs = nowMs;
    const width = this.#narrowedWidth + (nowMs - this.#narrowedAtMs) / RECOVERY_MS;
    const free = Math.min(this.#tokens, concurrentInvokes - this.#inFlight, width);
    return Math.max(0, Math.floor(free));
  }

  start(): void {
    this.#tokens--;
    this.#inFlight++;
  }

  finish(): void {
    this.#inFlight--;
  }

  /** Lambda refused one of the `width` Invokes of a frame. */
  narrow(width: number, nowMs: number): void {
    this.#narrowedWidth = Math.max(1, Math.floor(width / 2));
    this.#narrowedAtMs = nowMs;
    this.#tokens = Math.min(this.#tokens, 0);
  }
}
