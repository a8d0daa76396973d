import * as v from 'valibot';
import {
  addressesReply,
  errorReply,
  guestReply,
  recordingReply,
  roomStatusReply,
  seatReply,
  ticketReply,
  type Addresses,
  type Recording,
  type RoomStatus,
  type SeatGrant,
} from '../../engine/contracts/http.ts';

const TOKEN_KEY = 'ghostloop.token';
const TIMEOUT_MS = 10_000;

/** A refusal by the platform, or the failure to reach it. */
export class PlatformError extends Error {
  override readonly name = 'PlatformError';
  /** Stable, unlike the message. 'unreachable' and 'unavailable' are worth another try. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  get isPassing(): boolean {
    return ['unreachable', 'unavailable', 'internal', 'busy'].includes(this.code);
  }
}

/** A game's options, and `map`, which names one of its maps. */
export type RoomOptions = Readonly<Record<string, string | number | boolean>>;

/** Where the session's token is kept, such as `localStorage`. */
export interface TokenStore {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
}

/** Reads a deployment's addresses from the `config.json` at its site's base address. */
export function fetchAddresses(siteUrl: string): Promise<Addresses> {
  return request(`${siteUrl.replace(/\/+$/, '')}/config.json`, {}, addressesReply);
}

/** The HTTP API. It signs in as a guest when it first needs to. */
export class ApiClient {
  readonly addresses: Addresses;
  readonly #tokens: TokenStore | undefined;
  #token: string | undefined;

  constructor(addresses: Addresses, tokens?: TokenStore) {
    this.addresses = addresses;
    this.#tokens = tokens;
    this.#token = tokens?.getItem(TOKEN_KEY) ?? undefined;
  }

  /** A seat beside others who chose the same options, or the seat that the player still has. */
  quickPlay(game: string, options: RoomOptions = {}): Promise<SeatGrant> {
    return this.#takeSeat(`/v1/games/${encodeURIComponent(game)}/quick-play`, { options });
  }

  /** The first seat of a new room, which only those who are given its id can join. */
  createRoom(game: string, options: RoomOptions = {}): Promise<SeatGrant> {
    return this.#takeSeat(`/v1/games/${encodeURIComponent(game)}/rooms`, { options });
  }

  joinRoom(roomId: string): Promise<SeatGrant> {
    return this.#takeSeat(`${roomPath(roomId)}/seats`, {});
  }

  /** Good for one socket, within half a minute. */
  async ticket(roomId: string): Promise<string> {
    return (await this.#call(`${roomPath(roomId)}/tickets`, {}, ticketReply)).ticket;
  }

  /** How far a room in which the player has a seat has got. */
  roomStatus(roomId: string): Promise<RoomStatus> {
    return this.#call(roomPath(roomId), undefined, roomStatusReply);
  }

  /** The journal of a finished match. Anyone who knows the room's id may have it. */
  async recording(roomId: string): Promise<Recording> {
    const pageFrom = (from: number): Promise<Recording> =>
      this.#asGuest(() =>
        this.#call(`${roomPath(roomId)}/recording?from=${from}`, undefined, recordingReply),
      );
    const recording = await pageFrom(0);
    // No page is empty, so this ends.
    while (recording.chunks.length < recording.chunkCount) {
      recording.chunks.push(...(await pageFrom(recording.chunks.length)).chunks);
    }
    return recording;
  }

  #takeSeat(path: string, body: object): Promise<SeatGrant> {
    return this.#asGuest(() => this.#call(path, body, seatReply));
  }

  async #asGuest<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
    if (this.#token === undefined) await this.#signIn();
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof PlatformError && error.code === 'signed-out')) throw error;
      await this.#signIn();
      return ask();
    }
  }

  async #signIn(): Promise<void> {
    this.#token = (await this.#call('/v1/guests', {}, guestReply)).token;
    this.#tokens?.setItem(TOKEN_KEY, this.#token);
  }

  #call<Reply>(
    path: string,
    body: object | undefined,
    schema: v.GenericSchema<unknown, Reply>,
  ): Promise<Reply> {
    const headers = {
      'content-type': 'application/json',
      ...(this.#token !== undefined && { authorization: `Bearer ${this.#token}` }),
    };
    const init = body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers };
    return request(this.addresses.apiUrl + path, init, schema);
  }
}

function roomPath(roomId: string): string {
  return `/v1/rooms/${encodeURIComponent(roomId)}`;
}

async function request<Reply>(
  url: string,
  init: RequestInit,
  schema: v.GenericSchema<unknown, Reply>,
): Promise<Reply> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => {
      throw new PlatformError(
        'unreachable',
        `Could not reach ${new URL(url).host}. Check the connection.`,
      );
    },
  );
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok && v.is(schema, body)) return v.parse(schema, body);
  if (v.is(errorReply, body)) throw new PlatformError(body.code, body.message);
  // API Gateway's own refusals, such as a throttle, have no code.
  throw new PlatformError('unavailable', `${url} answered ${response.status}. Try again shortly.`);
}
