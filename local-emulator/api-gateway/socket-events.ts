import type { IncomingMessage } from 'node:http';
import type { ApiConfig } from './api-config.ts';
import {
  formatRequestTime,
  groupValues,
  headerPairs,
  newGatewayId,
  sourceIpOf,
} from './proxy-events.ts';

/** What stays the same for the life of a connection. */
export interface Peer {
  readonly connectionId: string;
  readonly connectedAt: number;
  readonly identity: { readonly sourceIp: string; readonly userAgent: string | undefined };
}

export function newPeer(request: IncomingMessage, nowMs: number): Peer {
  const identity = { sourceIp: sourceIpOf(request), userAgent: request.headers['user-agent'] };
  return { connectionId: newGatewayId(), connectedAt: nowMs, identity };
}

/** Builds a WebSocket API's proxy events. */
export class SocketEvents {
  readonly #api: ApiConfig;
  readonly #domainName: string;
  readonly #now: () => number;

  /** `domainName` is on loopback, so that an address built from it cannot reach a real host. */
  constructor(api: ApiConfig, domainName: string, now: () => number) {
    this.#api = api;
    this.#domainName = domainName;
    this.#now = now;
  }

  connect(peer: Peer, request: IncomingMessage, query: string): object {
    const headers: [string, string][] = [
      ...headerPairs(request).filter(([name]) => !/^(connection|upgrade)$/i.test(name)),
      ['X-Forwarded-For', peer.identity.sourceIp],
    ];
    const parameters = new URLSearchParams(query);
    return {
      headers: groupValues(headers, (values) => values.at(-1)),
      multiValueHeaders: groupValues(headers, (values) => values),
      ...(parameters.size > 0 && {
        queryStringParameters: groupValues(parameters, (values) => values.at(-1)),
        multiValueQueryStringParameters: groupValues(parameters, (values) => values),
      }),
      requestContext: this.#context(peer, '$connect', 'CONNECT', newGatewayId()),
      isBase64Encoded: false,
    };
  }

  message(peer: Peer, routeKey: string, requestId: string, body: string): object {
    const context = this.#context(peer, routeKey, 'MESSAGE', requestId);
    return {
      requestContext: { ...context, messageId: newGatewayId() },
      body,
      isBase64Encoded: false,
    };
  }

  disconnect(peer: Peer, disconnectStatusCode: number, disconnectReason: string): object {
    const headers = {
      Host: this.#domainName,
      'x-api-key': '',
      'X-Forwarded-For': '',
      'x-restapi': '',
    };
    const context = this.#context(peer, '$disconnect', 'DISCONNECT', newGatewayId());
    return {
      headers,
      multiValueHeaders: groupValues(Object.entries(headers), (values) => values),
      requestContext: { ...context, disconnectStatusCode, disconnectReason },
      isBase64Encoded: false,
    };
  }

  #context(peer: Peer, routeKey: string, eventType: string, requestId: string): object {
    const nowMs = this.#now();
    return {
      ...peer,
      routeKey,
      eventType,
      messageDirection: 'IN',
      stage: this.#api.stage,
      apiId: this.#api.id,
      domainName: this.#domainName,
      requestId,
      extendedRequestId: requestId,
      requestTimeEpoch: nowMs,
      requestTime: formatRequestTime(nowMs),
    };
  }
}
