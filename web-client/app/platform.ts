import { systemClock } from '../../engine/clock.ts';
import { ApiClient } from '../sdk/api/api-client.ts';
import { fetchAddresses } from '../sdk/api/request.ts';
import { Preferences, type TextStorage } from '../sdk/index.ts';
import { Reloader } from '../sdk/reloader.ts';

export const reloader = new Reloader({
  storage: ifAllowed(() => sessionStorage),
  clock: systemClock,
  reload: () => location.reload(),
});

export const preferences = new Preferences(ifAllowed(() => localStorage));

let api: ApiClient | undefined;

/** The page's one client of the API. With no storage, the player is a new guest at each load. */
export async function openApi(): Promise<ApiClient> {
  const addresses = api?.addresses ?? (await fetchAddresses(location.origin));
  return (api ??= new ApiClient(
    addresses,
    ifAllowed(() => localStorage),
  ));
}

/** A site on this very machine needs no network, and refuses at once if it is not running. */
export function hasNoNetwork(): boolean {
  return !navigator.onLine && !['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);
}

/** A browser that blocks storage throws at the mere mention of it. */
function ifAllowed(storage: () => TextStorage): TextStorage | undefined {
  try {
    return storage();
  } catch {
    return undefined;
  }
}
