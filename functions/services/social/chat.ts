import { CHAT_TOPIC, type ChatLine, type ChatPage } from '../../../engine/contracts/api/chat.ts';
import type { PageRequest } from '../../../engine/contracts/api/paging.ts';
import { gameOfActor } from '../../store/accounts/users.ts';
import type { Caller } from '../http/endpoint.ts';
import type { Platform } from '../platform.ts';
import { checkMayPlay } from '../rights/access.ts';
import { takeRate } from './rates.ts';
import { companyOf, tell } from './room-members.ts';

export async function say(
  platform: Platform,
  caller: Caller,
  { roomId, text }: { roomId: string; text: string },
): Promise<ChatLine> {
  const { store, clock } = platform;
  const { userId } = caller;
  const { self, members } = await companyOf(platform, roomId, userId);
  // A ban frees no seat in a room that is over, where the talk can go on.
  await checkMayPlay(platform, caller, gameOfActor(self.actorId));
  await takeRate(platform, 'lines', userId);
  const atMs = clock.now();
  const ties = await store.ties.of(userId, atMs);
  const line = await store.chatLines.add(roomId, { userId, nickname: self.nickname, text, atMs });
  const listeners = members.filter((member) => ties.get(member.userId)?.their !== 'blocks');
  await tell(platform, listeners, { topic: CHAT_TOPIC, body: line });
  return line;
}

export async function linesFor(
  platform: Platform,
  userId: string,
  { roomId, ...page }: PageRequest & { roomId: string },
): Promise<ChatPage> {
  const { store, clock } = platform;
  const { self } = await companyOf(platform, roomId, userId);
  const isPushed = self.connectionId !== undefined;
  const { items, next } = await store.chatLines.list(roomId, page, clock.now());
  if (items.length === 0) return { items, isPushed };
  const ties = await store.ties.of(userId, clock.now());
  const shown = items.filter((line) => ties.get(line.userId)?.own !== 'blocks');
  return { items: shown, next, isPushed };
}
