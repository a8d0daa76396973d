// Apart from the other account routes, since this is all that a page's first load needs of them.
import * as v from 'valibot';
import { defineRoute, nothing } from './route.ts';

export const guestReply = v.object({ token: v.string(), userId: v.string() });

/** Makes a guest, and signs them in. */
export const createGuest = defineRoute({
  method: 'POST',
  path: '/v1/guests',
  summary: 'Makes a guest, and signs them in.',
  access: 'anyone',
  request: nothing,
  reply: guestReply,
  status: 201,
  errors: ['too-many-guests'],
});

/** The route by which a guest stops being one. */
export const SIGN_UP_PATH = '/v1/account/login';
