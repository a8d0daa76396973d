import type { Recording } from '../../../engine/contracts/api/lobby.ts';
import type { Command, Game } from '../../../engine/game/definition.ts';
import { schemasOf } from '../../../engine/game/schemas.ts';
import { chunkSchema, type JournalEntry } from '../../../engine/room/journal.ts';
import { fromBase64, toBase64 } from '../../../engine/schema/base64.ts';
import { CodecError } from '../../../engine/schema/codec-error.ts';
import { decode } from '../../../engine/schema/codec.ts';
import { PlatformError } from '../platform-error.ts';
import type { Casting } from './part.ts';

/** A shorter loop would send far more than its player did. */
const LEAST_TRACK_MS = 1000;

/** Steps of this share of a loop spread any number of players evenly along it. */
const GOLDEN_SHARE = 0.618_033_988_75;

/** What one player sent between taking a seat and giving it up. */
export interface Track {
  readonly lengthMs: number;
  readonly commands: readonly { readonly atMs: number; readonly command: Command }[];
}

interface Stay {
  readonly firstFrame: number;
  lastFrame: number;
  readonly sent: { frame: number; bytes: Uint8Array }[];
}

/**
 * The tracks of a recording's players. Unlike a replay it needs only the same commands, not the same
 * code. Throws a {@link PlatformError}: `other-game`, `other-commands` or `bad-recording`.
 */
export function tracksOf(game: Game, recording: Recording): Track[] {
  if (recording.game !== game.id) {
    const message = `That is a match of "${recording.game}", not of "${game.id}". Give one of "${game.id}".`;
    throw new PlatformError('other-game', message);
  }
  const frameMs = 1000 / game.frameRate;
  const stays = staysIn(recording).filter(({ sent }) => sent.length > 0);
  if (stays.length === 0) {
    const message = 'No player sent a command in that match. Give one in which somebody played.';
    throw new PlatformError('bad-recording', message);
  }
  return stays.map(({ firstFrame, lastFrame, sent }) => ({
    lengthMs: Math.max(LEAST_TRACK_MS, (lastFrame + 1 - firstFrame) * frameMs),
    commands: sent.map(({ frame, bytes }) => ({
      atMs: (frame - firstFrame) * frameMs,
      command: commandOf(game, bytes),
    })),
  }));
}

/** Each player loops one track. Those who share one start at different points of it. */
export function castByTracks(tracks: readonly Track[]): Casting {
  return function* (player) {
    const track = tracks[player % tracks.length];
    if (track === undefined || track.commands.length === 0) return;
    const skippedShare = (Math.floor(player / tracks.length) * GOLDEN_SHARE) % 1;
    for (let lapMs = -skippedShare * track.lengthMs; ; lapMs += track.lengthMs) {
      for (const { atMs, command } of track.commands)
        if (lapMs + atMs >= 0) yield { atMs: lapMs + atMs, commandFor: () => command };
    }
  };
}

function staysIn(recording: Recording): Stay[] {
  const stays: Stay[] = [];
  const open = new Map<number, Stay>();
  let frame = 0;
  for (const { frameGap, inputs } of entriesOf(recording)) {
    frame += frameGap;
    for (const { kind, value } of inputs) {
      if (kind === 'join') {
        const stay = { firstFrame: frame, lastFrame: Math.max(frame, recording.frames), sent: [] };
        stays.push(stay);
        open.set(value.seat, stay);
      }
      if (kind === 'player') open.get(value.seat)?.sent.push({ frame, bytes: value.command });
      const ended = kind === 'leave' && open.get(value.seat);
      if (ended) ended.lastFrame = frame;
    }
  }
  return stays;
}

function entriesOf({ chunks, chunkCount }: Recording): JournalEntry[] {
  const damaged = new PlatformError('bad-recording', 'The recording is damaged. Fetch it again.');
  if (chunks.length !== chunkCount) throw damaged;
  try {
    return chunks.flatMap(({ entries }) => decode(chunkSchema, fromBase64(entries)));
  } catch (error) {
    throw error instanceof CodecError ? damaged : error;
  }
}

/** A recording does not hold its schemas, so each command must read as a player's, bit for bit. */
function commandOf(game: Game, bytes: Uint8Array): Command {
  const schemas = schemasOf(game);
  try {
    const command = schemas.decodeCommand(bytes);
    const isSame = toBase64(schemas.encodeCommand(command)) === toBase64(bytes);
    if (isSame && game.commands[command.name]?.from === 'player') return command;
  } catch (error) {
    if (!(error instanceof CodecError)) throw error;
  }
  throw new PlatformError(
    'other-commands',
    `That match was played with other commands than "${game.id}" has now. Record another.`,
  );
}
