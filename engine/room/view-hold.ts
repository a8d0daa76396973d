/**
 * Keeps a durable command's result from all eyes until a checkpoint has it. Commands wait meanwhile,
 * and until the views have gone, or a stream of durable ones would hold the views back for good.
 */
export class ViewHold {
  readonly #postingFrames: number;
  #heldFrame = 0;
  #storedFrame = 0;
  #owedFrames = 0;

  /** `postingFrames` is how many frames it takes for every seat's turn to be posted to. */
  constructor(postingFrames: number) {
    this.#postingFrames = postingFrames;
  }

  get holdsViews(): boolean {
    return this.#heldFrame > this.#storedFrame;
  }

  get holdsCommands(): boolean {
    return this.#owedFrames > 0;
  }

  /** Call after each step. `durableFrame` is the last on which something durable happened. */
  stepped(durableFrame: number): void {
    this.#heldFrame = durableFrame;
    this.#owedFrames = this.holdsViews ? this.#postingFrames : Math.max(0, this.#owedFrames - 1);
  }

  stored(frame: number): void {
    this.#storedFrame = Math.max(this.#storedFrame, frame);
  }
}
