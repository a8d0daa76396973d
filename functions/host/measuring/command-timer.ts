import { LIMITS } from '../../../engine/contracts/limits.ts';
import type { ClientMessage } from '../../../engine/protocol/client-message.ts';

/** Times one connection's commands, from their filing to the post that shows them handled. */
export class CommandTimer {
  readonly generation: number;
  #messageNumber: number;
  #nextCommand: number | undefined;
  #handled: number;
  /** When each command that no post has shown yet was filed, in their order. */
  #filedAtMs: number[] = [];

  /** What was filed before this moment is neither counted nor timed. */
  constructor(generation: number, message: ClientMessage | undefined, handled: number) {
    this.generation = generation;
    this.#messageNumber = message?.number ?? 0;
    this.#nextCommand = message && endOf(message);
    this.#handled = handled;
  }

  /** Takes the seat's newest message. Returns how many it has sent since the last. */
  hear(message: ClientMessage, filedAtMs: number): number {
    if (message.number <= this.#messageNumber) return 0;
    // The numbers are the client's own, so a leap in them proves nothing.
    const sent = Math.min(message.number - this.#messageNumber, LIMITS.messagesPerSecond);
    const fresh = Math.min(message.commands.length, endOf(message) - (this.#nextCommand ?? 0));
    const room = LIMITS.pendingCommands - this.#filedAtMs.length;
    for (let count = Math.min(fresh, room); count > 0; count--) this.#filedAtMs.push(filedAtMs);
    this.#messageNumber = message.number;
    this.#nextCommand = Math.max(this.#nextCommand ?? 0, endOf(message));
    return sent;
  }

  /** A view that shows `handled` commands is being posted. Returns how long the new ones took. */
  show(handled: number, nowMs: number): number[] {
    const shown = this.#filedAtMs.splice(0, handled - this.#handled);
    this.#handled = handled;
    // The gateway's clock is another machine's.
    return shown.map((filedAtMs) => Math.max(0, nowMs - filedAtMs));
  }
}

function endOf({ firstCommand, commands }: ClientMessage): number {
  return firstCommand + commands.length;
}
