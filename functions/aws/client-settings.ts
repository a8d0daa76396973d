/** Each fan-out and each room's posts need sockets of their own. The SDK would queue beyond 50. */
const MAX_SOCKETS = 256;

export interface ClientSettings {
  readonly maxAttempts: number;
  readonly cacheMiddleware: boolean;
  readonly requestHandler: {
    readonly requestTimeout: number;
    readonly throwOnRequestTimeout: boolean;
    readonly httpAgent: { keepAlive: boolean; maxSockets: number };
    readonly httpsAgent: { keepAlive: boolean; maxSockets: number };
  };
}

function settings(maxAttempts: number, timeoutMs: number): ClientSettings {
  const agent = { keepAlive: true, maxSockets: MAX_SOCKETS };
  return {
    maxAttempts,
    cacheMiddleware: true,
    requestHandler: {
      requestTimeout: timeoutMs,
      throwOnRequestTimeout: true,
      httpAgent: agent,
      httpsAgent: agent,
    },
  };
}

/**
 * For the game loop, which has moved on long before a retry could help. It stops waiting at its own
 * deadlines, and aborts only much later, since an abort costs the warm socket.
 */
export const IN_LOOP = settings(1, 2500);

/** For handlers that a client is waiting on. A thawed environment's first socket may be dead. */
export const IN_REQUEST = settings(2, 2500);

/** For events, which a closing room waits for: they go to the outbox before its lease can end. */
export const FOR_EVENTS = settings(1, 750);
