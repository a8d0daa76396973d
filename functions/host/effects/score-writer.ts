import { weekOf } from '../../../engine/contracts/calendar.ts';
import type { RoomSettings } from '../../../engine/game/build.ts';
import { settingsName } from '../../store/lobby/quick-rooms.ts';
import { allTimeBoard, weeklyBoard, type Board } from '../../store/scores/boards.ts';
import { championshipBoard } from '../../store/scores/championships.ts';
import { actorKeyOf } from '../../store/scores/entries.ts';
import type { Cloud } from '../cloud.ts';
import { unlessErased } from './erasure.ts';

type ScoredRoom = RoomSettings & { readonly id: string };

/** All that follows from a result depends only on its first write, so a repeat changes nothing. */
export function writeResult(
  cloud: Cloud,
  room: ScoredRoom,
  { number, actorId, score }: { number: number; actorId: string; score: number },
): Promise<void> {
  const { results, boards } = cloud.store;
  const occasion = { ...actorKeyOf(room.game, actorId), roomId: room.id, number };
  return unlessErased(cloud, occasion, async () => {
    const atMs = await results.keep(occasion, score, cloud.clock.now());
    const entry = { userId: occasion.userId, score, atMs };
    const ranked = await boardsOf(cloud, room, atMs);
    await Promise.all([
      results.addToHistory(occasion, room, entry),
      ...ranked.map((board) => boards.offer(board, entry)),
    ]);
  });
}

export function writeJoin(
  cloud: Cloud,
  room: ScoredRoom,
  { number, actorId, seat }: { number: number; actorId: string; seat: number },
): Promise<void> {
  const occasion = { ...actorKeyOf(room.game, actorId), roomId: room.id, number };
  return unlessErased(cloud, occasion, () =>
    cloud.store.results.noteSeat(occasion, seat, cloud.clock.now()),
  );
}

async function boardsOf(cloud: Cloud, room: RoomSettings, atMs: number): Promise<Board[]> {
  const pending = cloud.services.enabled.includes('championships')
    ? await cloud.store.championships.endingAfter(room.game, atMs)
    : [];
  const entered = pending.filter(
    (each) => each.startsAtMs <= atMs && settingsName(each) === settingsName(room),
  );
  return [allTimeBoard(room), weeklyBoard(room, weekOf(atMs)), ...entered.map(championshipBoard)];
}
