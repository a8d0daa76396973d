import type { OutsideEvent } from '../../engine/contracts/events.ts';
import type { Publisher } from '../../functions/host/cloud.ts';
import type { Process } from './process.ts';

/** An event bus in memory. A call takes effect before it returns. */
export class MemoryBus implements Publisher {
  /** With every repeat. */
  readonly events: OutsideEvent[] = [];
  isDown = false;

  async publish(events: readonly OutsideEvent[]) {
    if (this.isDown) return events.map((event) => ({ event, cause: 'The bus is down.' }));
    this.events.push(...events);
    return [];
  }

  /** The bus as a process reaches it, through the weather. */
  reachedBy(process: Process): Publisher {
    return {
      publish: (events) =>
        process
          .call('bus', 20, () => this.publish(events))
          .catch((error: unknown) => events.map((event) => ({ event, cause: String(error) }))),
    };
  }
}
