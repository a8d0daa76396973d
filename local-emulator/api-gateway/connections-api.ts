import { isUtf8 } from 'node:buffer';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { decodePath, readBody, send, splitTarget } from '../http/messages.ts';
import type { Principal } from '../iam/principals.ts';
import { QUOTAS } from '../quotas.ts';
import { regionalArn } from '../stack/account.ts';
import type { Connection } from './connection.ts';
import type { Gateway } from './gateway.ts';
import type { SocketApi } from './socket-api.ts';

const CONNECTION_PATH = /^\/([^/]+)\/@connections\/([^/]+)$/;
const CONNECTION_ID = /^[\w-]{15}=$/;

interface Reply {
  readonly status: number;
  readonly errorType?: string;
  readonly body?: object;
}

/** A WebSocket API's `@connections`, through which functions reach its clients. */
export class ConnectionsApi {
  readonly #gateway: Gateway;
  readonly #api: SocketApi;

  constructor(gateway: Gateway, api: SocketApi) {
    this.#gateway = gateway;
    this.#api = api;
  }

  /** `target` is the request's path and query, less the API's own prefix. */
  async handle(
    request: IncomingMessage,
    response: ServerResponse,
    target: string,
    caller: Principal,
  ): Promise<void> {
    const { clock, profile } = this.#gateway.cloud;
    const oneWayMs = profile.delayMs('postToConnection') / 2;
    const data = await readBody(request, QUOTAS.webSocket.messageBytes);
    await clock.sleep(oneWayMs);
    const path = decodePath(splitTarget(target).path);
    const { status, errorType, body } = this.#answer(request.method ?? '', path, data, caller);
    await clock.sleep(oneWayMs);
    const headers = {
      'content-type': 'application/json',
      ...(errorType && { 'x-amzn-errortype': errorType }),
    };
    send(response, status, headers, body && JSON.stringify(body));
  }

  #answer(method: string, path: string, data: Buffer | undefined, caller: Principal): Reply {
    const [, stage, connectionId = ''] = CONNECTION_PATH.exec(path) ?? [];
    const { id, stage: ownStage } = this.#api.config;
    if (stage !== ownStage || !['POST', 'GET', 'DELETE'].includes(method)) {
      return refuse(403, 'ForbiddenException', 'Forbidden');
    }
    const refusal = caller.refusal({
      action: 'execute-api:ManageConnections',
      resource: regionalArn('execute-api', `${id}/${stage}/${method}/@connections/{connectionId}`),
    });
    if (refusal) return refuse(403, 'AccessDeniedException', refusal);
    if (!this.#gateway.accountThrottle.take()) return refuse(429, 'LimitExceededException');
    if (!CONNECTION_ID.test(connectionId)) {
      return refuse(400, 'BadRequestException', `Invalid connectionId: ${connectionId}`);
    }
    if (!data) return refuse(413, 'PayloadTooLargeException', 'The message exceeds 128 KB.');
    const connection = this.#api.connections.get(connectionId);
    if (!connection) return refuse(410, 'GoneException');
    if (method === 'POST') return this.#post(connection, data, caller);
    if (method === 'GET') return this.#describe(connection);
    connection.close(1000, 'Connection Closed Normally');
    return { status: 204 };
  }

  #post(connection: Connection, data: Buffer, caller: Principal): Reply {
    const { log } = this.#gateway.cloud;
    if (!isUtf8(data)) {
      const message = 'A post must be UTF-8, since the gateway sends only text. Use base64.';
      log.warnOnce(message, caller.name);
      return refuse(400, 'BadRequestException', message);
    }
    if (connection.isBackedUp) return refuse(429, 'LimitExceededException');
    if (data.length > QUOTAS.webSocket.frameBytes) {
      log.warnOnce('A post exceeds the 32 KB that AWS promises to carry. Split it.', caller.name);
    }
    connection.send(data);
    return { status: 200 };
  }

  #describe({ peer, idleMs }: Connection): Reply {
    const body = {
      connectedAt: new Date(peer.connectedAt).toISOString(),
      lastActiveAt: new Date(this.#gateway.cloud.clock.now() - idleMs).toISOString(),
      identity: peer.identity,
    };
    return { status: 200, body };
  }
}

function refuse(status: number, errorType: string, message?: string): Reply {
  return { status, errorType, body: message === undefined ? undefined : { message } };
}
