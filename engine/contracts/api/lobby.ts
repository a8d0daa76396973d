import * as v from 'valibot';
import { wholeNumber } from './paging.ts';
import { defineRoute, nothing } from './route.ts';

/** The refusals of every route that asks whether its caller may play. */
export const NOT_ALLOWED = ['banned', 'not-invited'];

const shortText = v.pipe(v.string(), v.maxLength(64));

/** Options may be text, as in an address. */
export const roomRequest = v.strictObject({
  options: v.optional(
    v.record(shortText, v.pipe(v.union([shortText, v.number(), v.boolean()]), v.transform(String))),
    {},
  ),
});

export const seatReply = v.object({
  roomId: v.string(),
  seat: v.number(),
  game: v.string(),
  map: v.string(),
  options: v.record(v.string(), v.string()),
});

/** `frame` and `tasks` are as of the last checkpoint. */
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

export type SeatGrant = v.InferOutput<typeof seatReply>;
export type RoomStatus = v.InferOutput<typeof roomStatusReply>;
export type Recording = v.InferOutput<typeof recordingReply>;

export const quickPlay = defineRoute({
  method: 'POST',
  path: '/v1/games/{game}/quick-play',
  summary: 'A seat beside others who chose the same options, or the one that the caller still has.',
  access: 'user',
  request: roomRequest,
  reply: seatReply,
  errors: ['no-such-game', 'bad-option', 'busy', 'too-many-new-rooms', ...NOT_ALLOWED],
});

export const createRoom = defineRoute({
  method: 'POST',
  path: '/v1/games/{game}/rooms',
  summary: 'The first seat of a new room. `isManual` has an automatic game wait for its owner.',
  access: 'user',
  request: v.strictObject({
    ...roomRequest.entries,
    isPublic: v.optional(v.boolean(), false),
    isManual: v.optional(v.boolean(), false),
  }),
  reply: seatReply,
  status: 201,
  errors: ['no-such-game', 'bad-option', 'too-many-new-rooms', ...NOT_ALLOWED],
});

export const joinRoom = defineRoute({
  method: 'POST',
  path: '/v1/rooms/{roomId}/seats',
  summary: 'A seat in a room.',
  access: 'user',
  request: nothing,
  reply: seatReply,
  errors: ['no-such-room', 'room-closed', 'room-full', 'removed', ...NOT_ALLOWED],
});

export const issueTicket = defineRoute({
  method: 'POST',
  path: '/v1/rooms/{roomId}/tickets',
  summary: 'A ticket for one socket, good for half a minute.',
  access: 'user',
  request: nothing,
  reply: v.object({ ticket: v.string() }),
  status: 201,
  errors: ['no-such-room', 'seat-lost', 'removed', ...NOT_ALLOWED],
});

export const getRoomStatus = defineRoute({
  method: 'GET',
  path: '/v1/rooms/{roomId}',
  summary: 'How far a room in which the caller has a seat has got.',
  access: 'user',
  request: nothing,
  reply: roomStatusReply,
  errors: ['no-such-room', 'seat-lost'],
});

export const getRecording = defineRoute({
  method: 'GET',
  path: '/v1/rooms/{roomId}/recording',
  summary: "A page of a finished match's journal, from the chunk numbered `from`.",
  access: 'user',
  request: v.object({ from: v.optional(wholeNumber(0, 1e9), 0) }),
  reply: recordingReply,
  errors: ['no-recording', 'too-many-replays'],
});
