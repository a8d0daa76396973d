import * as v from 'valibot';
import { WebSocket } from 'ws';

const envelopeSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ message: v.string(), connectionId: v.string() }),
);

/** Opens the SDK's sockets, and keeps what the SDK would pass over or retry in silence. */
export class SocketTap {
  readonly handshakesMs: number[] = [];
  /** For each handshake that failed: its HTTP status, or the network's error. */
  readonly refusals: (number | string)[] = [];
  /** The messages of API Gateway's own errors. */
  readonly envelopes: string[] = [];
  /** Of the sockets that had been open. */
  readonly closeCodes: number[] = [];
  readonly #sockets: WebSocket[] = [];

  open(url: string): WebSocket {
    const startMs = performance.now();
    const socket = new WebSocket(url);
    this.#sockets.push(socket);
    let status: number | undefined;
    const noteRefusal = (error: Error): void => void this.refusals.push(status ?? error.message);
    socket.once('error', noteRefusal);
    socket.on('unexpected-response', (_request, response) => {
      status = response.statusCode;
      socket.terminate();
    });
    socket.on('open', () => {
      this.handshakesMs.push(performance.now() - startMs);
      socket.off('error', noteRefusal);
      socket.on('close', (code) => this.closeCodes.push(code));
    });
    socket.addEventListener('message', ({ data }) => {
      const envelope = v.safeParse(envelopeSchema, data);
      if (envelope.success) this.envelopes.push(envelope.output.message);
    });
    return socket;
  }

  /** With no closing handshake, which a dead peer would keep waiting. */
  dropAll(): void {
    for (const socket of this.#sockets) socket.terminate();
  }
}
