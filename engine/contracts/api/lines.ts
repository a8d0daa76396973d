import * as v from 'valibot';
import { connectQuery } from '../socket.ts';
import * as endpoints from './line-endpoints.ts';
import { defineRoute } from './route.ts';

export const openHttpLine = defineRoute({
  ...endpoints.openHttpLine,
  summary: "Connects to the caller's seat over HTTP, with what a socket's address would hold.",
  request: v.message(
    v.strictObject({
      ...connectQuery.entries,
      attempt: v.pipe(v.string(), v.regex(/^\d{1,9}$/)),
    }),
    'connect through the Ghostloop client.',
  ),
  status: 201,
  errors: ['no-such-room', 'no-such-game', 'seat-lost', 'needs-socket', 'bad-ticket'],
});

export const exchangeOnLine = defineRoute({
  ...endpoints.exchangeOnLine,
  summary: "Files a message, if any. The reply has the seat's last checkpointed view, or a notice.",
  request: v.strictObject({ message: v.optional(v.string()) }),
  errors: ['no-such-line', 'no-such-room', 'no-such-game'],
});
