import * as http from 'node:http';
import * as https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import aws4 from 'aws4';
import type { ClientSettings } from './client-settings.ts';
import { ServiceError } from './service-error.ts';

/** Each Invoke of a fan-out and each post of a frame needs a socket of its own. */
const MAX_SOCKETS = 256;

/** The longest waits before a second attempt, which are the SDK's. */
const BACKOFF_MS = { fault: 100, throttle: 500 };

/** Where a service is, and who calls it. */
export interface ServiceAddress {
  /** As a signature names it. */
  readonly service: 'dynamodb' | 'lambda' | 'execute-api';
  /** May have a path, which then comes before each call's own. */
  readonly endpoint: string;
  readonly region: string;
  readonly credentials: {
    readonly accessKeyId: string;
    readonly secretAccessKey: string;
    readonly sessionToken?: string | undefined;
  };
}

export interface Call {
  readonly method: 'POST' | 'DELETE';
  /** With each name in it made a {@link pathSegment}. */
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface Reply {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
}

/** Escapes all that AWS does, which is five characters more than JavaScript. */
export function pathSegment(name: string): string {
  if (name === '') throw new TypeError('A call to AWS needs a name in its path, and got none.');
  return encodeURIComponent(name).replaceAll(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/**
 * Signed calls to one AWS service, over sockets that are kept open. A master makes dozens of calls a
 * frame, and the SDK's layers cost more than the calls. A test holds these requests to the SDK's.
 */
export class SignedClient {
  readonly #address: ServiceAddress;
  readonly #settings: ClientSettings;
  readonly #transport: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #origin: { readonly host: string; readonly hostname: string; readonly port: string };
  readonly #basePath: string;

  constructor(address: ServiceAddress, settings: ClientSettings) {
    const { protocol, host, hostname, port, pathname } = new URL(address.endpoint);
    this.#address = address;
    this.#settings = settings;
    this.#transport = protocol === 'http:' ? http : https;
    this.#agent = new this.#transport.Agent({ keepAlive: true, maxSockets: MAX_SOCKETS });
    this.#origin = { host, hostname: hostname.replaceAll(/[[\]]/g, ''), port };
    this.#basePath = pathname.replace(/\/$/, '');
  }

  /** Rejects with a {@link ServiceError} on a refusal, and with a `TimeoutError` or the socket's error on none. */
  async call(call: Call): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      try {
        const reply = await this.#exchange(call);
        if (reply.status < 300) return reply;
        const errorType = reply.headers['x-amzn-errortype']?.toString();
        throw new ServiceError(reply.status, errorType, reply.body);
      } catch (error) {
        const backoffMs = backoffAfter(error);
        if (backoffMs === undefined || attempt >= this.#settings.maxAttempts) throw error;
        await sleep(Math.random() * backoffMs);
      }
    }
  }

  /** Closes its sockets. */
  destroy(): void {
    this.#agent.destroy();
  }

  #exchange(call: Call): Promise<Reply> {
    const { timeoutMs } = this.#settings;
    return new Promise((resolve, reject) => {
      const fail = (error: Error): void => {
        clearTimeout(timer);
        reject(error);
        request.destroy();
      };
      const request = this.#transport.request(this.#sign(call), (response) => {
        let body = '';
        response.setEncoding('utf8');
        response.on('data', (chunk: string) => (body += chunk));
        response.on('error', fail);
        response.on('end', () => {
          clearTimeout(timer);
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body });
        });
      });
      const timer = setTimeout(() => fail(timeoutError(timeoutMs)), timeoutMs);
      request.on('error', fail);
      request.end(call.body);
    });
  }

  #sign({ method, path: ownPath, headers: own, body }: Call): http.RequestOptions {
    const { service, region, credentials } = this.#address;
    const { host, hostname, port } = this.#origin;
    const path = this.#basePath + ownPath;
    // Lambda counts a chain of invocations in this header, to stop one that loops.
    const trace = process.env['_X_AMZN_TRACE_ID'];
    const unsigned = { ...own, host, ...(trace && { 'x-amzn-trace-id': trace }) };
    const { headers } = aws4.sign(
      { service, region, method, path, headers: unsigned, body },
      credentials,
    );
    return { agent: this.#agent, hostname, port, method, path, headers };
  }
}

/** `undefined` if another attempt would fare no better. */
function backoffAfter(error: unknown): number | undefined {
  if (!(error instanceof ServiceError)) return BACKOFF_MS.fault;
  if (error.isThrottle) return BACKOFF_MS.throttle;
  return error.status >= 500 ? BACKOFF_MS.fault : undefined;
}

function timeoutError(timeoutMs: number): Error {
  return Object.assign(new Error(`No reply came within ${timeoutMs} ms.`), {
    name: 'TimeoutError',
  });
}
