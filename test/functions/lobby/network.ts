import type { ApiClient } from '../../../web-client/sdk/index.ts';
import type { Socket } from '../../../web-client/sdk/wire/dialer.ts';
import { HttpLine } from '../../../web-client/sdk/wire/http-line.ts';
import type { Process } from '../../simulation/process.ts';
import type { PageSetup } from '../../simulation/world.ts';

export type Way = 'open' | 'refused' | 'silent';

/** A network whose sockets do as `way` says, and whose HTTP is as bad as the weather. */
export function networkOf(client: ApiClient, roomId: string, way: Way, roundTripMs = 60) {
  const blockedSocket = (phone: Process): Socket | undefined => {
    if (network.way === 'open') return undefined;
    const addEventListener = (type: string, listener: (event: { data: unknown }) => void) => {
      if (type === 'close' && network.way === 'refused')
        phone.after(30, () => listener({ data: 0 }));
    };
    return { addEventListener, send() {}, close() {} };
  };
  const loadFallback: PageSetup['loadFallback'] = (phone) => {
    const call: ApiClient['call'] = (route, input) =>
      phone.call('api', roundTripMs, () => (network.requests++, client.call(route, input)));
    return (query) => new HttpLine({ api: { call }, clock: phone, roomId }, query);
  };
  const network = { way, requests: 0, blockedSocket, loadFallback };
  return network;
}
