/** Lets a few things through at once, and after them one for each gap. */
export class RateLimiter {
  readonly #gapMs: number;
  readonly #burst: number;
  #paidUntilMs = -Infinity;

  constructor(gapMs: number, burst: number) {
    this.#gapMs = gapMs;
    this.#burst = burst;
  }

  /** False if it is spent for now. It then keeps `reserve` of its burst for what matters more. */
  take(nowMs: number, reserve = 0): boolean {
    const owedMs = Math.max(0, this.#paidUntilMs - nowMs);
    if (owedMs > (this.#burst - 1 - reserve) * this.#gapMs) return false;
    this.#paidUntilMs = nowMs + owedMs + this.#gapMs;
    return true;
  }
}
