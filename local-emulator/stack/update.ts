import { isDeepStrictEqual } from 'node:util';
import { EmulatorError } from '../emulator-error.ts';

/** Applies a change that has been checked. It cannot fail, so a deploy is all or nothing. */
export type ApplyUpdate = () => void;

/** Refuses a deploy that changes what only a new emulator can change. */
export function requireUnchanged(subject: string, running: unknown, deployed: unknown): void {
  if (isDeepStrictEqual(running, deployed)) return;
  throw new EmulatorError(
    `The emulator cannot change ${subject} while it runs, so nothing was deployed. ` +
      'Stop it, and start it on the new stack.',
  );
}

/** The chosen facts about each item, by its key, so that their order does not count as a change. */
export function factsByKey<Item>(
  items: readonly Item[],
  read: (item: Item) => [key: string, ...facts: unknown[]],
): Map<string, unknown[]> {
  return new Map(items.map(read).map(([key, ...facts]) => [key, facts]));
}
