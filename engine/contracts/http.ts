import * as v from 'valibot';

const shortText = v.pipe(v.string(), v.maxLength(64));

/** `POST /v1/guests` */
export const guestReply = v.object({ token: v.string(), userId: v.string() });

/** `POST /v1/games/{game}/quick-play` and `…/rooms`. Options may be text, as in an address. */
export const roomRequest = v.strictObject({
  options: v.optional(
    v.record(shortText, v.pipe(v.union([shortText, v.number(), v.boolean()]), v.transform(String))),
    {},
  ),
});

/** The reply to those, and to `POST /v1/rooms/{roomId}/seats`. */
export const seatReply = v.object({
  roomId: v.string(),
  seat: v.number(),
  game: v.string(),
  map: v.string(),
  options: v.record(v.string(), v.string()),
});

/** `POST /v1/rooms/{roomId}/tickets` */
export const ticketReply = v.object({ ticket: v.string() });

/** `GET /v1/rooms/{roomId}`. `frame` and `tasks` are as of the last checkpoint. */
export const roomStatusReply = v.object({
  phase: v.picklist(['new', 'waking', 'running', 'paused', 'closed']),
  epoch: v.number(),
  frame: v.number(),
  tasks: v.object({
    onSlaves: v.number(),
    onMaster: v.number(),
    late: v.number(),
    throttled: v.number(),
    failed: v.number(),
  }),
});

/** `GET /v1/rooms/{roomId}/recording?from=N`, with a page of the chunks from number N on. */
export const recordingReply = v.object({
  game: v.string(),
  map: v.string(),
  options: v.record(v.string(), v.string()),
  seed: v.number(),
  frames: v.number(),
  stateHash: v.number(),
  chunkCount: v.number(),
  chunks: v.array(v.object({ codeHash: v.string(), entries: v.string() })),
});

/** The body of every reply that is not a success. */
export const errorReply = v.object({ code: v.string(), message: v.string() });

/** `config.json`, beside the page. */
export const addressesReply = v.object({ apiUrl: v.string(), socketUrl: v.string() });

export type Guest = v.InferOutput<typeof guestReply>;
export type SeatGrant = v.InferOutput<typeof seatReply>;
export type Addresses = v.InferOutput<typeof addressesReply>;
export type RoomStatus = v.InferOutput<typeof roomStatusReply>;
export type Recording = v.InferOutput<typeof recordingReply>;
