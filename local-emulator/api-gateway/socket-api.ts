import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import * as v from 'valibot';
import type { Recorder } from '../cloudwatch/metric-store.ts';
import { EmulatorError } from '../emulator-error.ts';
import { splitTarget } from '../http/messages.ts';
import { isRecord, parseJson } from '../json.ts';
import { QUOTAS } from '../quotas.ts';
import { API_PATH_PREFIX } from '../stack/addresses.ts';
import { TokenBucket } from '../token-bucket.ts';
import type { ApplyUpdate } from '../stack/update.ts';
import type { ApiConfig } from './api-config.ts';
import { billedMessages, Connection } from './connection.ts';
import { apiMetric, type Gateway } from './gateway.ts';
import { shakeHands, type Verdict } from './handshake.ts';
import { newGatewayId, proxyReplySchema } from './proxy-events.ts';
import { Route, type Failure } from './route.ts';
import { newPeer, SocketEvents, type Peer } from './socket-events.ts';

type Counter =
  'ConnectCount' | 'MessageCount' | 'ClientError' | 'ExecutionError' | 'IntegrationError';

interface Refusal {
  readonly status: number;
  readonly message: string;
}

const FORBIDDEN = { status: 403, message: 'Forbidden' };
const THROTTLED = { status: 429, message: 'Too Many Requests' };
const INTERNAL_ERROR = { status: 500, message: 'Internal server error' };
const BAD_GATEWAY = { ...INTERNAL_ERROR, status: 502 };
const FAILURES: Readonly<Record<Failure, Refusal>> = {
  'too large': INTERNAL_ERROR,
  'not permitted': INTERNAL_ERROR,
  throttled: INTERNAL_ERROR,
  'function error': BAD_GATEWAY,
  'timed out': { status: 504, message: 'Endpoint request timed out' },
};

/** A WebSocket API: it turns connections and their messages into invocations. */
export class SocketApi {
  config: ApiConfig;
  readonly connections = new Map<string, Connection>();
  readonly #gateway: Gateway;
  #routes: ReadonlyMap<string, Route>;
  /** The path in a JSON message that names its route. Empty if only `$default` can match. */
  readonly #selectionPath: readonly string[];
  readonly #events: SocketEvents;
  readonly #connectThrottle: TokenBucket;
  readonly #count: Readonly<Record<Counter, Recorder>>;
  #endedConnectionsMs = 0;

  constructor(gateway: Gateway, config: ApiConfig) {
    const { clock, addresses } = gateway.cloud;
    const { connectionsPerSecond } = QUOTAS.webSocket;
    const domainName = new URL(addresses.urls.awsUrl).host + API_PATH_PREFIX + config.id;
    const counter = (name: Counter): Recorder => apiMetric(gateway.cloud, config, name);
    this.config = config;
    this.#gateway = gateway;
    this.#routes = routesByKey(gateway, config);
    this.#selectionPath = selectionPath(config);
    this.#events = new SocketEvents(config, domainName, () => clock.now());
    this.#connectThrottle = new TokenBucket(clock, connectionsPerSecond, connectionsPerSecond);
    this.#count = {
      ConnectCount: counter('ConnectCount'),
      MessageCount: counter('MessageCount'),
      ClientError: counter('ClientError'),
      ExecutionError: counter('ExecutionError'),
      IntegrationError: counter('IntegrationError'),
    };
  }

  /** Open connections stay, and their next messages take the new routes. */
  prepareUpdate(config: ApiConfig): ApplyUpdate {
    const routes = routesByKey(this.#gateway, config);
    return () => {
      this.config = config;
      this.#routes = routes;
    };
  }

  get connectionMinutes(): number {
    const nowMs = this.#gateway.cloud.clock.monotonicMs();
    let totalMs = this.#endedConnectionsMs;
    for (const { openedAtMs } of this.connections.values()) totalMs += nowMs - openedAtMs;
    return totalMs / 60_000;
  }

  /** `target` is the request's path and query, less the API's own prefix. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer, target: string): void {
    const { cloud, oneWayMs } = this.#gateway;
    const peer = newPeer(request, cloud.clock.now());
    const judge = async (): Promise<Verdict> => {
      await cloud.clock.sleep(oneWayMs);
      const verdict = await this.#judge(peer, request, target).catch((error: unknown): Verdict => {
        cloud.log.fault(error);
        return { accepted: false, status: 500, body: '' };
      });
      await cloud.clock.sleep(oneWayMs);
      return verdict;
    };
    shakeHands({ request, stream, head }, judge, (socket) => {
      if (!socket) return this.#disconnect(peer, 1006, '');
      const connection = new Connection(this.#gateway, peer, socket, stream, {
        countMessage: this.#count.MessageCount,
        onMessage: (from, text) => this.#inBackground(this.#route(from, text)),
        onEnd: (ended, code, reason) => this.#forget(ended, code, reason),
      });
      this.connections.set(peer.connectionId, connection);
    });
  }

  async #judge(peer: Peer, request: IncomingMessage, target: string): Promise<Verdict> {
    const refuse = (refusal: Refusal): Verdict => {
      const body = this.#envelope(refusal, peer, newGatewayId());
      return { accepted: false, status: refusal.status, body };
    };
    const { path, query } = splitTarget(target);
    const route = this.#routes.get('$connect');
    if (target.length > QUOTAS.webSocket.urlLength) {
      return refuse({ status: 414, message: 'Request-URI Too Large' });
    }
    if (path.replace(/\/$/, '') !== `/${this.config.stage}`) return refuse(FORBIDDEN);
    if (!this.#connectThrottle.take() || route?.admit() === false) return refuse(THROTTLED);
    this.#count.ConnectCount(1);
    if (!route) return { accepted: true, protocol: undefined };
    const result = await route.invoke(this.#events.connect(peer, request, query));
    if ('failure' in result) return refuse(FAILURES[result.failure]);
    const reply = v.safeParse(proxyReplySchema, result.reply);
    if (!reply.success) return refuse(BAD_GATEWAY);
    const { statusCode, headers, body } = reply.output;
    if (statusCode < 300) return { accepted: true, protocol: headers['sec-websocket-protocol'] };
    this.#count.IntegrationError(1);
    return { accepted: false, status: statusCode, body };
  }

  async #route(connection: Connection, text: string): Promise<void> {
    const requestId = newGatewayId();
    const refuse = (refusal: Refusal): void =>
      connection.send(Buffer.from(this.#envelope(refusal, connection.peer, requestId)));
    const route = this.#selectRoute(text);
    if (route?.admit() === false) return refuse(THROTTLED);
    this.#gateway.used.messagesIn += billedMessages(Buffer.byteLength(text));
    this.#count.MessageCount(1);
    if (!route) return refuse(FORBIDDEN);
    const event = this.#events.message(connection.peer, route.config.key, requestId, text);
    const result = await route.invoke(event);
    if ('failure' in result) return refuse(FAILURES[result.failure]);
    const { statusCode, body }: Record<string, unknown> = isRecord(result.reply)
      ? result.reply
      : {};
    if (Number(statusCode) >= 400) this.#count.IntegrationError(1);
    if (route.config.hasResponse && typeof body === 'string') connection.send(Buffer.from(body));
  }

  #selectRoute(text: string): Route | undefined {
    const key = this.#selectionPath.reduce(
      (value, name) => (isRecord(value) ? value[name] : undefined),
      this.#selectionPath.length > 0 ? parseJson(text) : undefined,
    );
    const name = typeof key === 'string' ? key : (JSON.stringify(key) ?? '');
    const custom = name.startsWith('$') ? undefined : this.#routes.get(name);
    return custom ?? this.#routes.get('$default');
  }

  #forget(connection: Connection, code: number, reason: string): void {
    this.connections.delete(connection.peer.connectionId);
    this.#endedConnectionsMs += this.#gateway.cloud.clock.monotonicMs() - connection.openedAtMs;
    this.#disconnect(connection.peer, code, reason);
  }

  #disconnect(peer: Peer, code: number, reason: string): void {
    const route = this.#routes.get('$disconnect');
    if (route?.admit())
      this.#inBackground(route.invoke(this.#events.disconnect(peer, code, reason)));
  }

  /** Counts the refusal, and words it as the gateway does. */
  #envelope({ status, message }: Refusal, { connectionId }: Peer, requestId: string): string {
    this.#count[status < 500 ? 'ClientError' : 'ExecutionError'](1);
    return JSON.stringify({ message, connectionId, requestId });
  }

  #inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#gateway.cloud.log.fault(error));
  }
}

function selectionPath({ routes, routeSelection }: ApiConfig): string[] {
  if (routes.every(({ key }) => key.startsWith('$'))) return [];
  const path = /^\$\{?request\.body\.([\w.]+)\}?$/.exec(routeSelection)?.[1];
  if (path) return path.split('.');
  throw new EmulatorError(
    `The emulator cannot select routes by ${routeSelection}. Use the form $request.body.action.`,
  );
}

function routesByKey(gateway: Gateway, config: ApiConfig): Map<string, Route> {
  return new Map(config.routes.map((each) => [each.key, new Route(gateway, config, each)]));
}
