import { setMaxListeners } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { Preferences } from '../../../web-client/sdk/preferences.ts';

/** Enough of a secure page for the parts that draw nothing, on a clock that the test owns. */
export function fakePage(globals = {}) {
  const window = new EventTarget();
  const document = Object.assign(new EventTarget(), { hidden: false });
  const life = new AbortController();
  // Node takes more than ten listeners for a leak; a browser does not.
  setMaxListeners(0, life.signal);
  vi.useFakeTimers();
  const all = {
    document,
    navigator: {},
    isSecureContext: true,
    addEventListener: window.addEventListener.bind(window),
    removeEventListener: window.removeEventListener.bind(window),
    dispatchEvent: window.dispatchEvent.bind(window),
    ...globals,
  };
  for (const [name, value] of Object.entries(all)) vi.stubGlobal(name, value);
  onTestFinished(() => {
    life.abort();
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  const preferences = new Preferences();
  return {
    life,
    preferences,
    stage: { element: new EventTarget(), signal: life.signal, preferences },
    fire: (name: string, fields = {}) =>
      window.dispatchEvent(Object.assign(new Event(name), fields)),
    setHidden: (hidden: boolean) => {
      document.hidden = hidden;
      document.dispatchEvent(new Event('visibilitychange'));
    },
  };
}
