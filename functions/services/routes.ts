import { Hono, type Context } from 'hono';
import * as v from 'valibot';
import type { Clock } from '../../engine/clock.ts';
import { roomRequest } from '../../engine/contracts/http.ts';
import { traceOf } from '../../engine/errors.ts';
import type { GameBuild } from '../../engine/game/build.ts';
import type { Log } from '../host/cloud.ts';
import type { Store } from '../store/store.ts';
import { ApiError } from './api-error.ts';
import { Lobby } from './lobby.ts';

const MAX_BODY_CHARACTERS = 4096;
const ID = '[\\w-]{1,64}';

export interface ApiSetup {
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  readonly builds: readonly GameBuild[];
}

/** The HTTP API. */
export function createRoutes({ store, clock, log, builds }: ApiSetup): Hono {
  const lobby = new Lobby(store, clock, builds);

  async function userOf(context: Context): Promise<string> {
    const token = /^Bearer (\S+)$/.exec(context.req.header('authorization') ?? '')?.[1];
    const userId = token && (await store.users.userOfSession(token, clock.now()));
    if (userId) return userId;
    throw new ApiError(401, 'signed-out', 'Sign in first: POST /v1/guests gives a bearer token.');
  }

  return new Hono()
    .post('/v1/guests', async (context) =>
      context.json(await store.users.createGuest(clock.now()), 201),
    )
    .post('/v1/games/:game/quick-play', async (context) => {
      const userId = await userOf(context);
      const { options } = await bodyOf(context, roomRequest);
      return context.json(await lobby.quickPlay(userId, context.req.param('game'), options));
    })
    .post('/v1/games/:game/rooms', async (context) => {
      const userId = await userOf(context);
      const { options } = await bodyOf(context, roomRequest);
      return context.json(await lobby.createRoom(userId, context.req.param('game'), options), 201);
    })
    .post(`/v1/rooms/:roomId{${ID}}/seats`, async (context) =>
      context.json(await lobby.join(await userOf(context), context.req.param('roomId'))),
    )
    .post(`/v1/rooms/:roomId{${ID}}/tickets`, async (context) => {
      const ticket = await lobby.issueTicket(await userOf(context), context.req.param('roomId'));
      return context.json({ ticket }, 201);
    })
    .notFound((context) =>
      context.json({ code: 'no-such-route', message: 'There is no such route.' }, 404),
    )
    .onError((error, context) => {
      if (error instanceof ApiError) {
        return context.json({ code: error.code, message: error.message }, error.status);
      }
      log.error('A request failed.', { path: context.req.path, trace: traceOf(error) });
      return context.json({ code: 'internal', message: 'Something went wrong. Try again.' }, 500);
    });
}

async function bodyOf<Output>(
  context: Context,
  schema: v.GenericSchema<unknown, Output>,
): Promise<Output> {
  const text = (await context.req.text()) || '{}';
  if (text.length > MAX_BODY_CHARACTERS) {
    throw new ApiError(413, 'too-large', `Send at most ${MAX_BODY_CHARACTERS} characters.`);
  }
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), text);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new ApiError(400, 'bad-request', `${v.getDotPath(issue) ?? 'The body'}: ${issue.message}`);
}
