import type { JSX } from 'preact';
import {
  askToStart,
  askToStop,
  describeRoom,
  issueRoomCode,
  removeFromRoom,
  type RoomDetails,
} from '../../../engine/contracts/api/rooms.ts';
import type { Match } from '../../sdk/index.ts';
import { Lazy } from '../parts/lazy.tsx';
import { Problem } from '../parts/page.tsx';
import { useAction, useApi, type Action } from '../parts/use-api.ts';
import { roomLink } from '../route.ts';
import './lobby.css';

const REFRESH_MS = 2000;

interface Props {
  readonly match: Match;
  readonly isStarted: boolean;
  readonly onClose: () => void;
}

/** Who is in the room, how to bring others, and what its owner can do. */
export default function RoomDialog({ match, isStarted, onClose }: Props): JSX.Element {
  const { roomId } = match;
  const details = useApi((api) => api.call(describeRoom, { roomId }), [roomId], REFRESH_MS);
  const action = useAction(details.reload);
  const room = details.value;
  const hasAsked = room?.players.find(({ seat }) => seat === match.seat)?.request === 'start';
  return (
    <section class="dialog room-dialog" aria-labelledby="room-title">
      <h2 id="room-title">{isStarted ? 'Invite players' : waitingText(room)}</h2>
      <Invitation roomId={roomId} />
      {room && <Players room={room} ownSeat={match.seat} action={action} />}
      <Problem text={action.problem ?? details.problem} />
      <div class="room-actions">
        {room?.mayAsk && !isStarted && (
          <button
            class="button small"
            type="button"
            disabled={action.isBusy || hasAsked}
            onClick={() => action.run((api) => api.call(askToStart, { roomId }))}
          >
            Start
          </button>
        )}
        {room?.mayAsk && (
          <button
            class="button small danger"
            type="button"
            disabled={action.isBusy}
            onClick={() => action.run((api) => api.call(askToStop, { roomId }))}
          >
            Stop
          </button>
        )}
        {isStarted && (
          <button class="button small" type="button" onClick={onClose}>
            Close
          </button>
        )}
      </div>
    </section>
  );
}

function waitingText(room: RoomDetails | undefined): string {
  const missing = room ? room.minPlayers - room.players.length : 0;
  if (missing > 0) return `Waiting for ${missing} more`;
  return room?.mayAsk ? 'Start when everyone is here' : 'Waiting for the start';
}

function Invitation({ roomId }: { roomId: string }): JSX.Element {
  const { value, problem } = useApi((api) => api.call(issueRoomCode, { roomId }), [roomId]);
  const link = new URL(roomLink(roomId), location.href).href;
  return (
    <>
      <div class="room-invitation">
        <Lazy load={() => import('./qr-code.tsx')} props={{ text: link }} />
        <p>
          <span class="faint">Room code</span>
          <strong data-room-code>{value?.code ?? '…'}</strong>
        </p>
      </div>
      <Problem text={problem} />
      <label>
        Link
        <input readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
      </label>
    </>
  );
}

interface PlayersProps {
  readonly room: RoomDetails;
  readonly ownSeat: number;
  readonly action: Action;
}

function Players({ room, ownSeat, action }: PlayersProps): JSX.Element {
  const { roomId, spectatorCount } = room;
  return (
    <ul class="rows" aria-label="Players">
      {room.players.map(({ seat, nickname, isOwner, isConnected, request }) => (
        <li key={seat}>
          <bdi class="grow">{nickname}</bdi>
          <span class="faint">
            {[
              seat === ownSeat && 'you',
              isOwner && 'owner',
              request === 'start' && 'ready',
              !isConnected && 'away',
            ]
              .filter(Boolean)
              .join(', ')}
          </span>
          {room.mayRemove && seat !== ownSeat && (
            <button
              class="button small quiet"
              type="button"
              aria-label={`Remove ${nickname}`}
              disabled={action.isBusy}
              onClick={() => action.run((api) => api.call(removeFromRoom, { roomId, seat }))}
            >
              Remove
            </button>
          )}
        </li>
      ))}
      {spectatorCount > 0 && <li class="faint">{spectatorCount} watching</li>}
    </ul>
  );
}
