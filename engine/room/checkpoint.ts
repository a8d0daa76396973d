import { refusalsSchema } from '../protocol/view-message.ts';
import { decode, encode } from '../schema/codec.ts';
import type { Infer } from '../schema/schema.ts';
import { t } from '../schema/t.ts';
import { askSchema } from './pending-tasks.ts';

const COUNT = t.int({ min: 0 });

const seatSchema = t.struct({
  actorId: t.string(),
  nickname: t.string(),
  isConnected: t.bool(),
  /** Counted apart from the wire's numbering, so that a lost or doubled command shows. */
  commandsHandled: COUNT,
  /** As of the checkpoint, so that it can be kept even if the state can no longer be read. */
  score: t.optional(t.int()),
});

const effectSchema = t.struct({ id: COUNT, actorId: t.string(), score: t.int() });
const effectsSchema = t.struct({ count: COUNT, unwritten: t.list(effectSchema) });

const matchSchema = t.struct({
  frame: COUNT,
  draws: COUNT,
  isStarted: t.bool(),
  isEnded: t.bool(),
  seats: t.map(seatSchema),
  asks: t.list(askSchema),
  effects: effectsSchema,
  state: t.bytes({ maxLength: 2 ** 24 }),
});

const inboxSchema = t.struct({ stream: t.string(), applied: COUNT, refusals: refusalsSchema });

/** All of a room. The game's own parts are bytes inside it, so it opens without the game. */
export const checkpointSchema = t.struct({ match: matchSchema, inboxes: t.map(inboxSchema) });

export type SavedMatch = Infer<typeof matchSchema>;
export type SavedInbox = Infer<typeof inboxSchema>;
export type MatchSeat = Infer<typeof seatSchema>;
export type Effects = Infer<typeof effectsSchema>;

/** Something that must outlive the room. It stays in the checkpoint until it is written. */
export type Effect = Infer<typeof effectSchema>;

export function addResult(effects: Effects, actorId: string, score: number | undefined): void {
  if (score !== undefined) effects.unwritten.push({ id: ++effects.count, actorId, score });
}

/** A room's last checkpoint: everyone's score becomes an effect. Safe to repeat on its result. */
export function concluded(bytes: Uint8Array): { checkpoint: Uint8Array; effects: Effect[] } {
  const { match, inboxes } = decode(checkpointSchema, bytes);
  for (const { actorId, score } of match.seats.values()) addResult(match.effects, actorId, score);
  const ended = { ...match, isEnded: true, seats: new Map(), asks: [] };
  return {
    checkpoint: encode(checkpointSchema, { match: ended, inboxes }),
    effects: match.effects.unwritten,
  };
}
