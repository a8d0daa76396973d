import { hashBytes } from '../game/random.ts';
import { refusalsSchema } from '../protocol/view-message.ts';
import { decode, encode } from '../schema/codec.ts';
import { COUNT } from '../schema/count.ts';
import type { Infer } from '../schema/schema.ts';
import { t } from '../schema/t.ts';
import { addRelease, addResult, effectsSchema, packedSaveSchema, type Effect } from './effects.ts';
import { journalSchema, seal } from './journal.ts';
import { askSchema } from './pending-tasks.ts';

const seatSchema = t.struct({
  actorId: t.string(),
  nickname: t.string(),
  isConnected: t.bool(),
  /** Counted apart from the wire's numbering, so that a lost or doubled command shows. */
  commandsHandled: COUNT,
  /** As of the checkpoint, so that it can be kept even if the state can no longer be read. */
  score: t.optional(t.int()),
  /** The same goes for the save. `token` names this room's lock on it. */
  save: t.optional(packedSaveSchema),
  token: t.optional(COUNT),
});

export const matchSchema = t.struct({
  frame: COUNT,
  timeMs: COUNT,
  draws: COUNT,
  isStarted: t.bool(),
  seats: t.map(seatSchema),
  /** Each bot's memory, by seat. */
  bots: t.map(t.bytes()),
  asks: t.list(askSchema),
  effects: effectsSchema,
  state: t.bytes({ maxLength: 2 ** 24 }),
});

const inboxSchema = t.struct({ stream: t.string(), applied: COUNT, refusals: refusalsSchema });

const tallySchema = t.struct({
  onSlaves: COUNT,
  onMaster: COUNT,
  late: COUNT,
  throttled: COUNT,
  failed: COUNT,
});

/** All of a room. The game's own parts are bytes inside it, so it opens without the game. */
export const checkpointSchema = t.struct({
  match: matchSchema,
  inboxes: t.map(inboxSchema),
  journal: journalSchema,
  /** When a player last acted or arrived, by the match's time. */
  activeAtMs: COUNT,
  /** How the room's tasks have fared, for whoever asks why its AI is slow. */
  tally: tallySchema,
  isConcluded: t.bool(),
});

export type SavedMatch = Infer<typeof matchSchema>;
export type SavedInbox = Infer<typeof inboxSchema>;
export type MatchSeat = Infer<typeof seatSchema>;
export type TaskTally = Infer<typeof tallySchema>;

export const NO_TASKS: Readonly<TaskTally> = {
  onSlaves: 0,
  onMaster: 0,
  late: 0,
  throttled: 0,
  failed: 0,
};

/** Whether a match has a player's save, or still owes one back. */
export function holdsSaves({ seats, effects }: Pick<SavedMatch, 'seats' | 'effects'>): boolean {
  const isOwed = effects.unwritten.some(({ kind }) => kind === 'release');
  return isOwed || [...seats.values()].some(({ token }) => token !== undefined);
}

/** A room's last checkpoint, in which the scores, the saves and the journal's end are effects. Safe to repeat. */
export function concluded(bytes: Uint8Array): { checkpoint: Uint8Array; effects: Effect[] } {
  const saved = decode(checkpointSchema, bytes);
  const { effects, seats, frame, state } = saved.match;
  if (!saved.isConcluded) {
    for (const seat of seats.values()) {
      addResult(effects, seat.actorId, seat.score);
      addRelease(effects, seat);
    }
    seal(saved.journal, effects);
    const end = {
      chunkCount: saved.journal.chunkCount,
      frames: frame,
      stateHash: hashBytes(state),
    };
    effects.unwritten.push({ kind: 'journalEnd', value: end });
  }
  return {
    checkpoint: encode(checkpointSchema, { ...saved, isConcluded: true }),
    effects: effects.unwritten,
  };
}
