import type { GameBuild } from '../../engine/game/build.ts';
import { checkpointSchema } from '../../engine/room/checkpoint.ts';
import { Replay, ReplayError } from '../../engine/room/replay.ts';
import { decode } from '../../engine/schema/codec.ts';
import { entryOf } from '../../functions/store/scores/entries.ts';
import type { Item } from '../../functions/store/table.ts';
import { storedResults } from '../support/stored-results.ts';
import { ledgerState, type LedgerState } from './ledger.ts';
import type { Visit } from './player.ts';
import type { World } from './world.ts';

/** What must hold of a room in the table once everything has come to rest. */
export async function auditRoom(
  world: World,
  build: GameBuild,
  roomId: string,
  visits: readonly Visit[],
) {
  const room = await world.store.rooms.get(roomId);
  const saved = room?.checkpoint && decode(checkpointSchema, room.checkpoint);
  const state = saved && decode(ledgerState, saved.match.state);
  const isOver = room?.outcome !== undefined;
  const results = storedResults(world.table).filter((item) => item['roomId'] === roomId);
  const due = [...(state?.departedScores ?? []), ...(isOver ? (state?.scores.values() ?? []) : [])];
  const sorted = (scores: unknown[]) =>
    scores
      .map(Number)
      .sort((a, b) => a - b)
      .join();
  return [
    ...visits.filter(({ page }) => page.roomId === roomId).map((visit) => auditNotes(visit, state)),
    sorted(results.map(({ score }) => score)) !== sorted(due) &&
      'An effect did not happen exactly once.',
    auditEvents(world, roomId, saved?.match.effects.count ?? 0),
    isOver && state && auditBoards(world, results),
    isOver && room.closedAtMs === undefined && 'A room that ended never closed.',
    isOver && state && (await auditReplay(world, build, roomId)),
  ].filter((violation) => typeof violation === 'string');
}

function auditEvents({ bus }: World, roomId: string, count: number) {
  const events = bus.events.filter(({ id }) => id.startsWith(`${roomId}:`));
  const ids = new Set(events.map(({ id }) => id));
  if (new Set(events.map((event) => JSON.stringify([event.type, event.detail]))).size > ids.size)
    return 'One event was published with two contents.';
  const due = Array.from({ length: count }, (_, index) => `${roomId}:${index + 1}`);
  if (due.some((id) => !ids.has(id))) return 'An event was never published.';
  return ids.size > count && 'An event was published that never happened.';
}

/** Each player is in one room, so their best is the highest of their results there. */
function auditBoards({ table }: World, results: readonly Item[]) {
  const rows = new Set(table.scan('board#all#').map(({ sk }) => sk));
  const isRanked = ({ pk }: Item) => {
    const own = table.scan(String(pk)).filter((item) => item['pk'] === pk);
    const merit = own.find(({ sk }) => String(sk).startsWith('best#all#'))?.['merit'];
    const scores = results.filter((item) => item['pk'] === pk).map(({ score }) => Number(score));
    const lines = own.filter(({ sk }) => String(sk).startsWith('history#'));
    const isBest = entryOf(String(merit)).score === Math.max(...scores);
    return isBest && rows.has(merit) && lines.length === scores.length;
  };
  return !results.every(isRanked) && 'A leaderboard or a history differs from the results.';
}

function auditNotes({ page, number, sent }: Visit, state: LedgerState | undefined) {
  const serials = state?.notes.get(number) ?? [];
  if (serials.some((serial, index) => serial !== index + 1))
    return 'A command was applied twice, or out of order.';
  return (
    serials.length < sent - page.match.statistics.unacknowledged &&
    'An acknowledged command was lost.'
  );
}

async function auditReplay(world: World, build: GameBuild, roomId: string) {
  const recording = await world.store.journals.read(roomId, 0, world.clock.now());
  if (recording === undefined) return 'A finished match has no whole journal.';
  try {
    const replay = new Replay(
      { ...build, codeHash: recording.chunks[0]?.codeHash ?? '' },
      recording,
    );
    while (!replay.isOver) replay.step();
    return !replay.isFaithful && 'A replay ended in another state than its match.';
  } catch (error) {
    // A match that a deploy ran through is rightly refused.
    if (error instanceof ReplayError && error.message.includes('changed during')) return false;
    throw error;
  }
}
