import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  askToStart,
  askToStop,
  describeRoom,
  fillWithBots,
  issueRoomCode,
  removeFromRoom,
  type RoomDetails,
} from '../../../engine/contracts/api/rooms.ts';
import type { Match } from '../../sdk/index.ts';
import { COPIED_TEXT, roomAddress, shareRoom } from '../match/share-room.ts';
import { Icon } from '../parts/icon.tsx';
import { Modal } from '../parts/modal.tsx';
import { Problem } from '../parts/page.tsx';
import { useAction, useApi, type Action } from '../parts/use-api.ts';
import './lobby.css';
import { QrCode } from './qr-code.tsx';

const REFRESH_MS = 2000;
const LINK_LABELS = {
  offered: 'Link',
  copied: COPIED_TEXT,
  failed: 'Copy this link, and send it.',
};

interface Props {
  readonly match: Match;
  /** The game's. */
  readonly title: string;
  readonly isStarted: boolean;
  readonly onClose: () => void;
}

/** Who is in the room, how to bring others, and what its owner can do. */
export default function RoomDialog({ match, title, isStarted, onClose }: Props): JSX.Element {
  const { roomId } = match;
  const details = useApi((api) => api.call(describeRoom, { roomId }), [roomId], REFRESH_MS);
  const action = useAction(details.reload);
  const room = details.value;
  const hasAsked = room?.players.find(({ seat }) => seat === match.seat)?.request === 'start';
  const content = (
    <div class="room-columns">
      <Invitation roomId={roomId} title={title} />
      <div>
        {room && <Players room={room} ownSeat={match.seat} action={action} />}
        {room && <BotSeats room={room} action={action} />}
        <Problem text={action.problem ?? details.problem} />
        {room?.mayAsk && (
          <div class="button-row">
            {!isStarted && (
              <button
                class="button small"
                type="button"
                disabled={action.isBusy || hasAsked}
                onClick={() => action.run((api) => api.call(askToStart, { roomId }))}
              >
                <Icon name="play" />
                Start
              </button>
            )}
            <button
              class="button small plain"
              type="button"
              disabled={action.isBusy}
              onClick={() => action.run((api) => api.call(askToStop, { roomId }))}
            >
              {isStarted ? 'End the match' : 'Close the room'}
            </button>
          </div>
        )}
      </div>
    </div>
  );
  if (isStarted) {
    return (
      <Modal title="Invite players" class="sheet" onClose={onClose}>
        {content}
      </Modal>
    );
  }
  // Not modal, so that chat and the menu stay within reach while players wait.
  return (
    <section class="panel waiting-room" aria-label="Waiting room">
      <div class="panel-body">
        <div class="panel-head" aria-live="polite">
          <h2>{waitingText(room)}</h2>
        </div>
        {content}
      </div>
    </section>
  );
}

function waitingText(room: RoomDetails | undefined): string {
  const missing = room && !room.isFilled ? room.minPlayers - room.players.length : 0;
  if (missing > 0) return `Waiting for ${missing} more`;
  return room?.mayAsk ? 'Start when all are here' : 'Waiting for the start';
}

function Invitation({ roomId, title }: { roomId: string; title: string }): JSX.Element {
  const { value, problem } = useApi((api) => api.call(issueRoomCode, { roomId }), [roomId]);
  const [outcome, setOutcome] = useState<Awaited<ReturnType<typeof shareRoom>>>();
  const link = roomAddress(roomId);
  return (
    <div>
      <div class="room-invitation">
        <QrCode text={link} />
        <div>
          <p>
            <span class="faint">Room code</span>
            <strong data-room-code>{value?.code ?? '…'}</strong>
          </p>
          <button
            class="button small plain"
            type="button"
            onClick={() => void shareRoom(roomId, title).then(setOutcome)}
          >
            <Icon name="share" />
            Share link
          </button>
        </div>
      </div>
      <Problem text={problem} />
      <label>
        <span role="status">{outcome ? LINK_LABELS[outcome] : 'Link'}</span>
        <input
          readOnly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
    </div>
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

function BotSeats({ room, action }: Omit<PlayersProps, 'ownSeat'>): JSX.Element | null {
  const { roomId, isFilled, mayFill } = room;
  const emptySeats = room.seatCount - room.players.length;
  if (!isFilled && !(mayFill && emptySeats > 0)) return null;
  const seats = emptySeats === 1 ? '1 seat' : `${emptySeats} seats`;
  return (
    <ul class="rows" aria-label="Bots">
      <li>
        <span class="grow faint">{isFilled ? `Bots hold ${seats}` : `${seats} free`}</span>
        {mayFill && (
          <button
            class="button small quiet"
            type="button"
            disabled={action.isBusy}
            onClick={() =>
              action.run((api) => api.call(fillWithBots, { roomId, isFilled: !isFilled }))
            }
          >
            {isFilled ? 'Remove bots' : 'Fill with bots'}
          </button>
        )}
      </li>
    </ul>
  );
}
