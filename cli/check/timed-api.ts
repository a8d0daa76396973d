import { getRoomStatus, type RoomStatus } from '../../engine/contracts/api/lobby.ts';
import { ApiClient, PlatformError } from '../../web-client/sdk/index.ts';

/** The SDK's API client, with its calls timed and its retried failures kept. */
export class TimedApi extends ApiClient {
  readonly callsMs: number[] = [];
  lastError: unknown;
  #isClosed = false;

  override ticket(roomId: string): Promise<string> {
    if (this.#isClosed) return Promise.reject(new PlatformError('closed', 'The check is over.'));
    return this.#timed(() => super.ticket(roomId));
  }

  roomStatus(roomId: string): Promise<RoomStatus> {
    return this.#timed(() => this.call(getRoomStatus, { roomId }));
  }

  /** A match that is trying to leave redials for minutes, unless it is refused a ticket. */
  close(): void {
    this.#isClosed = true;
  }

  async #timed<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    const startMs = performance.now();
    try {
      const reply = await call();
      this.callsMs.push(performance.now() - startMs);
      return reply;
    } catch (error) {
      this.lastError = error;
      throw error;
    }
  }
}
