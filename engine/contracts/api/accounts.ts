import * as v from 'valibot';
import { defineRoute, nothing } from './route.ts';

export const guestReply = v.object({ token: v.string(), userId: v.string() });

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
