import type { Clock } from '../../engine/clock.ts';
import type { ConnectQuery } from '../../engine/contracts/socket.ts';
import { PlatformError } from './api-client.ts';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 4000;
const HANDSHAKE_MS = 10_000;

/** Two minutes' worth or more. Counted in tries, since a locked phone's timers stand still. */
const MAX_TRIES = 32;

/** The part of a WebSocket that is used. The browser's and the `ws` package's both fit. */
export interface Socket {
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  send(text: string): void;
  close(): void;
}

export interface DialerSetup {
  readonly socketUrl: string;
  readonly codeHash: string;
  /** A random name for this page's run of commands. */
  readonly stream: string;
  readonly clock: Clock;
  ticket(): Promise<string>;
  openSocket(url: string): Socket;
}

export interface DialerListener {
  opened(): void;
  received(text: string): void;
  dropped(): void;
  gaveUp(error: PlatformError): void;
}

/** Keeps a socket open to the player's seat, with a fresh ticket for each. */
export class Dialer {
  readonly #setup: DialerSetup;
  readonly #listener: DialerListener;
  /** Whatever an earlier attempt does from now on is ignored. */
  #attempt = 0;
  #tries = 0;
  #hasHadSeat = false;
  #socket: Socket | undefined;
  #isOpen = false;
  #cancelTimer: (() => void) | undefined;

  constructor(setup: DialerSetup, listener: DialerListener) {
    this.#setup = setup;
    this.#listener = listener;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  send(text: string): void {
    if (this.#isOpen) this.#socket?.send(text);
  }

  /** A view has come, so the whole path works. */
  confirm(): void {
    this.#tries = 0;
    this.#hasHadSeat = true;
  }

  /** Drops the present socket, if any, and opens another: at once, then ever more slowly. */
  dial(): void {
    this.hangUp();
    if (this.#tries >= MAX_TRIES) {
      return this.#listener.gaveUp(
        new PlatformError('unreachable', 'The game cannot be reached. Check the connection.'),
      );
    }
    const waitMs =
      this.#tries === 0 ? 0 : Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (this.#tries - 1));
    this.#tries++;
    this.#cancelTimer = this.#setup.clock.after(waitMs, () => void this.#connect(this.#attempt));
  }

  /** Something has changed, so the failures so far say nothing about the next try. */
  dialAfresh(): void {
    this.#tries = 0;
    this.dial();
  }

  hangUp(): void {
    this.#attempt++;
    this.#cancelTimer?.();
    this.#isOpen = false;
    this.#socket?.close();
    this.#socket = undefined;
  }

  async #connect(attempt: number): Promise<void> {
    this.#cancelTimer = this.#setup.clock.after(HANDSHAKE_MS, () => this.#retry());
    try {
      const ticket = await this.#setup.ticket();
      if (attempt === this.#attempt) this.#open(ticket, attempt);
    } catch (error) {
      if (attempt !== this.#attempt) return;
      if (error instanceof PlatformError && !error.isPassing) this.#listener.gaveUp(error);
      else this.#retry();
    }
  }

  #open(ticket: string, attempt: number): void {
    const { socketUrl, stream, codeHash: code } = this.#setup;
    const query: ConnectQuery = {
      ticket,
      stream,
      attempt: `${attempt}`,
      resume: `${this.#hasHadSeat}`,
      code,
    };
    const socket = this.#setup.openSocket(`${socketUrl}?${new URLSearchParams(query).toString()}`);
    this.#socket = socket;
    socket.addEventListener('open', () => {
      if (attempt !== this.#attempt) return;
      this.#cancelTimer?.();
      this.#isOpen = true;
      this.#listener.opened();
    });
    socket.addEventListener('message', ({ data }) => {
      if (attempt === this.#attempt && typeof data === 'string') this.#listener.received(data);
    });
    // An error is always followed by a close, but `ws` throws one that nobody listens for.
    socket.addEventListener('error', () => {});
    socket.addEventListener('close', () => {
      if (attempt === this.#attempt) this.#retry();
    });
  }

  #retry(): void {
    this.#listener.dropped();
    this.dial();
  }
}
