/** Where a session's token and a player's switches are kept, such as `localStorage`. */
export interface TextStorage {
  /** `null` if nothing is kept under the key. */
  getItem(key: string): string | null;
  /** Replaces what is kept under the key. */
  setItem(key: string, value: string): void;
}

/** None outside a page, though newer Node has a `localStorage`, or where a browser blocks it. */
export function pageStorage(): TextStorage | null {
  try {
    return typeof document === 'undefined' ? null : localStorage;
  } catch {
    return null;
  }
}

/**
 * Keeps each deployment's token apart, so that none is shown to another. A page on the deployment's
 * own site shares the sign-in of the app there.
 */
export function storeFor(origin: string, storage: TextStorage | null): TextStorage {
  const suffix = origin === globalThis.location?.origin ? '' : `@${origin}`;
  return {
    getItem: (key) => storage?.getItem(key + suffix) ?? null,
    setItem: (key, value) => storage?.setItem(key + suffix, value),
  };
}
