import type { MatchEvents } from './match.ts';

type Events = MatchEvents<unknown>;
type Listeners = { [Name in keyof Events]: Set<(event: Events[Name]) => void> };

/** Who listens to a match, live or replayed. */
export class MatchEmitter {
  readonly #listeners: Listeners = {
    status: new Set(),
    view: new Set(),
    settled: new Set(),
    news: new Set(),
  };

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    this.#listeners[name].add(listener);
    return () => this.#listeners[name].delete(listener);
  }

  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners[name]) listener(event);
  }
}
