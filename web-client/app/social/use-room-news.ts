import { useEffect, useState } from 'preact/hooks';
import * as v from 'valibot';
import type { ChatLine } from '../../../engine/contracts/api/chat.ts';
import { INVITATION_TOPIC, invitationReply } from '../../../engine/contracts/api/friends.ts';
import { Chat } from '../../sdk/api/chat.ts';
import type { ApiClient, Match } from '../../sdk/index.ts';

const SHOWN_MS = 4000;

interface Newest {
  readonly name: string;
  readonly text: string;
}

export interface RoomNews {
  readonly chat: Chat | undefined;
  readonly lines: readonly ChatLine[];
  readonly unreadCount: number;
  /** Set for a few seconds after a line or an invitation has come. */
  readonly newest: Newest | undefined;
  readonly markRead: () => void;
}

/** The chat and the invitations that come during a match. */
export function useRoomNews(api: ApiClient, match: Match, hasChat: boolean): RoomNews {
  const [chat, setChat] = useState<Chat>();
  const [lines, setLines] = useState<readonly ChatLine[]>([]);
  const [unreadCount, setUnreadCount] = useState(0);
  const [newest, setNewest] = useState<Newest>();
  const announce = (news: Newest, count: number): void => {
    setNewest(news);
    setUnreadCount((earlier) => earlier + count);
  };

  useEffect(() => {
    if (!hasChat) return undefined;
    const opened = new Chat(api, match, ({ lines: all, heard }) => {
      setLines(all);
      const last = heard.at(-1);
      if (last) announce({ name: last.nickname, text: last.text }, heard.length);
    });
    setChat(opened);
    return () => opened.close();
  }, [match]);

  useEffect(
    () =>
      match.on('news', ({ topic, body }) => {
        if (topic === INVITATION_TOPIC && v.is(invitationReply, body))
          announce({ name: body.name, text: 'invites you to another room' }, 1);
      }),
    [match],
  );

  useEffect(() => {
    const timer = newest && setTimeout(() => setNewest(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [newest]);

  const markRead = (): void => {
    setUnreadCount(0);
    setNewest(undefined);
  };
  return { chat, lines, unreadCount, newest, markRead };
}
