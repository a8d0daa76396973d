/** What must be undone when the emulator stops, or fails halfway through its boot. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];
  #finished: Promise<void> | undefined;

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  /** Starts every step in the same tick, so that no service sees another one half gone. */
  run(): Promise<void> {
    this.#finished ??= Promise.all(this.#steps.toReversed().map((step) => step())).then(() => {});
    return this.#finished;
  }
}
