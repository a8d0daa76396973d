import { Hono, type Context } from 'hono';
import * as v from 'valibot';
import { roomRequest } from '../../engine/contracts/http.ts';
import { traceOf } from '../../engine/errors.ts';
import type { Log } from '../host/cloud.ts';
import { FormatError } from '../store/item.ts';
import { addressName } from './address.ts';
import { ApiError } from './api-error.ts';
import { Lobby, type LobbySetup } from './lobby.ts';
import { recordingPage } from './recordings.ts';

const MAX_BODY_CHARACTERS = 4096;
const ID = '[\\w-]{1,64}';

export interface ApiSetup extends LobbySetup {
  readonly log: Log;
}

/** The part of API Gateway's event that is read. No header can forge it. */
interface Gateway {
  Bindings: { requestContext: { http: { sourceIp: string } } };
}

/** The HTTP API. */
export function createRoutes(setup: ApiSetup): Hono<Gateway> {
  const { store, clock, log, limits } = setup;
  const lobby = new Lobby(setup);
  const addressOf = (context: Context<Gateway>): string =>
    addressName(context.env.requestContext.http.sourceIp);

  async function userOf(context: Context): Promise<string> {
    const token = /^Bearer (\S+)$/.exec(context.req.header('authorization') ?? '')?.[1];
    const userId = token && (await store.users.userOfSession(token, clock.now()));
    if (userId) return userId;
    throw new ApiError(401, 'signed-out', 'Sign in first: POST /v1/guests gives a bearer token.');
  }

  return new Hono<Gateway>()
    .post('/v1/guests', async (context) => {
      const counter = `guests#address#${addressOf(context)}` as const;
      if (!(await store.counters.take(counter, limits.guestsPerAddress, clock.now()))) {
        throw new ApiError(
          429,
          'too-many-guests',
          'Too many new players have come from your network today. Try again after midnight UTC.',
        );
      }
      return context.json(await store.users.createGuest(clock.now()), 201);
    })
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
      const ticket = await lobby.issueTicket(
        await userOf(context),
        context.req.param('roomId'),
        addressOf(context),
      );
      return context.json({ ticket }, 201);
    })
    .get(`/v1/rooms/:roomId{${ID}}`, async (context) =>
      context.json(await lobby.status(await userOf(context), context.req.param('roomId'))),
    )
    .get(`/v1/rooms/:roomId{${ID}}/recording`, async (context) => {
      await userOf(context);
      const from = context.req.query('from') ?? '0';
      if (!/^\d{1,9}$/.test(from))
        throw new ApiError(400, 'bad-request', 'from: give a whole number.');
      const asked = {
        roomId: context.req.param('roomId'),
        from: Number(from),
        address: addressOf(context),
      };
      return context.json(await recordingPage(setup, asked));
    })
    .notFound((context) =>
      context.json({ code: 'no-such-route', message: 'There is no such route.' }, 404),
    )
    .onError((error, context) => {
      if (error instanceof ApiError) {
        return context.json({ code: error.code, message: error.message }, error.status);
      }
      log.error('A request failed.', { path: context.req.path, trace: traceOf(error) });
      if (error instanceof FormatError) {
        return context.json({ code: 'unknown-format', message: error.message }, 503);
      }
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
