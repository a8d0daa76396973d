import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { getPlatform } from '../../../engine/contracts/api/platform.ts';
import type { ApiClient, Match } from '../../sdk/index.ts';
import { Icon } from '../parts/icon.tsx';
import { useApi } from '../parts/use-api.ts';
import './room-panel.css';
import { RoomSheet, type Offer } from './room-sheet.tsx';
import { useRoomNews } from './use-room-news.ts';

/** Chat and friends over a running game. Nothing if both are off, or once the match is over. */
export default function RoomPanel({ match }: { match: Match }): JSX.Element | null {
  const { value } = useApi(async (api) => ({ api, ...(await api.call(getPlatform, {})) }), []);
  const [status, setStatus] = useState(match.status);
  useEffect(() => {
    setStatus(match.status);
    return match.on('status', setStatus);
  }, [match]);
  if (value === undefined || status.name === 'ended') return null;
  const { api, services, games } = value;
  const offer = {
    games,
    hasChat: services.includes('chat'),
    hasFriends: services.includes('friends'),
  };
  if (!offer.hasChat && !offer.hasFriends) return null;
  return <Panel key={match.roomId} api={api} match={match} offer={offer} />;
}

function Panel({ api, match, offer }: { api: ApiClient; match: Match; offer: Offer }): JSX.Element {
  const news = useRoomNews(api, match, offer.hasChat);
  const [isOpen, setIsOpen] = useState(false);
  const show = (isShown: boolean): void => {
    setIsOpen(isShown);
    news.markRead();
  };
  const unreadCount = isOpen ? 0 : news.unreadCount;
  const name = offer.hasChat ? 'Chat' : 'Friends';
  return (
    <>
      <div class="room-newest" aria-live="polite">
        {news.newest && !isOpen && (
          <p>
            <bdi class="speaker">{news.newest.name}</bdi> <bdi>{news.newest.text}</bdi>
          </p>
        )}
      </div>
      <button
        class="icon-button"
        type="button"
        aria-haspopup="dialog"
        aria-label={unreadCount > 0 ? `${name}, ${unreadCount} unread` : name}
        onClick={() => show(true)}
      >
        <Icon name={offer.hasChat ? 'chat' : 'people'} />
        <span class="when-wide">{name}</span>
        {unreadCount > 0 && <span class="unread">{unreadCount > 9 ? '9+' : unreadCount}</span>}
      </button>
      {isOpen && <RoomSheet match={match} offer={offer} news={news} onClose={() => show(false)} />}
    </>
  );
}
