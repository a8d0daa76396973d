import * as v from 'valibot';
import { connectQuery } from '../socket.ts';
import { defineRoute } from './route.ts';

export const openHttpLine = defineRoute({
  method: 'POST',
  path: '/v1/rooms/{roomId}/lines',
  summary: "Connects to the caller's seat over HTTP, with what a socket's address would hold.",
  access: 'user',
  request: v.message(
    v.strictObject({
      ...connectQuery.entries,
      attempt: v.pipe(v.string(), v.regex(/^\d{1,9}$/)),
    }),
    'connect through the Ghostloop client.',
  ),
  reply: v.object({ lineId: v.string() }),
  status: 201,
  errors: ['no-such-room', 'no-such-game', 'seat-lost', 'needs-socket', 'bad-ticket'],
});

export const exchangeOnLine = defineRoute({
  method: 'POST',
  path: '/v1/lines/{lineId}/messages',
  summary: "Files a message, if any. The reply has the seat's last checkpointed view, or a notice.",
  access: 'user',
  request: v.strictObject({ message: v.optional(v.string()) }),
  reply: v.object({ texts: v.array(v.string()) }),
  errors: ['no-such-line', 'no-such-room', 'no-such-game'],
});
