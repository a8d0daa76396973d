import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import aws4 from 'aws4';
import type { ClientSettings } from './client-settings.ts';
import { backoffAfter, isReset } from './retries.ts';
import { ServiceError } from './service-error.ts';

/**
 * Each Invoke of a fan-out and each post of a frame needs a socket of its own. A master's three
 * clients together stay within Lambda's 1,024 file descriptors.
 */
const MAX_SOCKETS = 256;

/** After a pause this long the environment may have been frozen, and its sockets closed unseen. */
const PAUSE_MS = 1000;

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
  /** A second try could be refused by the first one's result, or count twice. */
  readonly isWrite?: boolean;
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
  #answeredAtMs = 0;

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
        const reply = await this.#reach(call);
        if (reply.status < 300) return reply;
        const errorType = reply.headers['x-amzn-errortype']?.toString();
        throw new ServiceError(reply.status, errorType, reply.body);
      } catch (error) {
        const backoffMs = backoffAfter(error, call.isWrite);
        if (backoffMs === undefined || attempt >= this.#settings.maxAttempts) throw error;
        await sleep(Math.random() * backoffMs);
      }
    }
  }

  /** Closes its sockets. */
  destroy(): void {
    this.#agent.destroy();
  }

  /** A socket that was closed while the function was frozen has carried nothing, so it costs no attempt. */
  async #reach(call: Call): Promise<Reply> {
    try {
      return await this.#exchange(call, Date.now() > this.#answeredAtMs + PAUSE_MS);
    } catch (error) {
      if (!(error instanceof StaleSocketError)) throw error;
      await this.#closeIdleSockets();
      return this.#exchange(call, false);
    }
  }

  async #closeIdleSockets(): Promise<void> {
    const idle = Object.values(this.#agent.freeSockets).flatMap((sockets) => sockets ?? []);
    await Promise.all(idle.map((socket) => once(socket.destroy(), 'close')));
  }

  #exchange(call: Call, isAfterPause: boolean): Promise<Reply> {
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
          this.#answeredAtMs = Date.now();
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body });
        });
      });
      const timer = setTimeout(() => fail(timeoutError(timeoutMs)), timeoutMs);
      request.on('error', (error) => {
        const isStale = isAfterPause && request.reusedSocket && isReset(error);
        fail(isStale ? new StaleSocketError() : error);
      });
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

class StaleSocketError extends Error {}

function timeoutError(timeoutMs: number): Error {
  return Object.assign(new Error(`No reply came within ${timeoutMs} ms.`), {
    name: 'TimeoutError',
  });
}
