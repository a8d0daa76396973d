import type { JSX } from 'preact';
import {
  listLivePlayers,
  listLiveRooms,
  listMasters,
  removeAnyPlayer,
  stopAnyRoom,
  type LivePlayer,
  type LiveRoom,
} from '../../engine/contracts/api/supervision.ts';
import { ActionButton } from '../app/parts/action-button.tsx';
import { PagedList } from '../app/parts/paged-list.tsx';
import { Facts } from './facts.tsx';

const REFRESH_MS = 5000;

// Rows have keys, so that an open question never passes to another room or player on a refresh.

export function RoomsPanel(): JSX.Element {
  return (
    <section>
      <h2>Live rooms</h2>
      <PagedList
        load={(api, cursor) => api.call(listLiveRooms, { cursor })}
        empty="No room is running."
        everyMs={REFRESH_MS}
        row={(room, reload) => <RoomRow key={room.roomId} room={room} onChange={reload} />}
      />
    </section>
  );
}

function RoomRow({ room, onChange }: { room: LiveRoom; onChange: () => void }): JSX.Element {
  const { roomId, game, map, options } = room;
  const settings = Object.entries({ ...(map && { map }), ...options }).map((pair) =>
    pair.join('='),
  );
  return (
    <div class="deeds">
      <p class="subject">
        <b>{game}</b> <code>{roomId}</code>
        <small class="faint">{settings.join(', ')}</small>
      </p>
      <Facts
        of={{
          Phase: room.phase,
          Players: `${room.playerCount} of ${room.seatCount}`,
          Frame: room.frame.toLocaleString(),
          Master: room.masterId ?? 'none',
        }}
      />
      <a class="button small plain" href={`#/console/${roomId}`}>
        Control panel
      </a>
      <ActionButton
        label="Stop"
        look="danger"
        question="Stop this room? The match ends for everyone in it, and their scores are kept."
        act={(api) => api.call(stopAnyRoom, { roomId })}
        onDone={onChange}
      />
    </div>
  );
}

export function PlayersPanel(): JSX.Element {
  return (
    <section>
      <h2>Players in live rooms</h2>
      <PagedList
        load={(api, cursor) => api.call(listLivePlayers, { cursor })}
        empty="Nobody is playing."
        everyMs={REFRESH_MS}
        row={(player, reload) => (
          <PlayerRow key={`${player.roomId}/${player.userId}`} player={player} onChange={reload} />
        )}
      />
    </section>
  );
}

function PlayerRow({
  player,
  onChange,
}: {
  player: LivePlayer;
  onChange: () => void;
}): JSX.Element {
  const { roomId, userId, nickname } = player;
  return (
    <div class="deeds">
      <p class="subject">
        <b>
          <bdi>{nickname}</bdi>
        </b>
        <small class="faint">
          user <code>{userId}</code>
        </small>
        <small class="faint">
          room <code>{roomId}</code>
        </small>
      </p>
      <Facts
        of={{
          Game: player.game,
          Seat: player.isSpectator ? 'spectator' : player.seat,
          Line: player.isConnected ? 'connected' : 'away',
        }}
      />
      <ActionButton
        label="Remove"
        look="danger"
        question={
          <>
            Remove <bdi>{nickname}</bdi> from this room? To keep them out, ban them under Rights.
          </>
        }
        act={(api) => api.call(removeAnyPlayer, { roomId, userId })}
        onDone={onChange}
      />
    </div>
  );
}

export function MastersPanel(): JSX.Element {
  return (
    <section>
      <h2>Live masters</h2>
      <PagedList
        load={(api, cursor) => api.call(listMasters, { cursor })}
        empty="No master is running. One starts when somebody plays."
        everyMs={REFRESH_MS}
        row={({ masterId, roomCount, roomLimit }) => (
          <>
            <b>Master {masterId}</b>
            <meter class="grow" aria-label="Rooms" max={roomLimit} value={roomCount} />
            <span>
              {roomCount} of {roomLimit} rooms
            </span>
          </>
        )}
      />
    </section>
  );
}
