import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isWatchable, type PlayOptions, type Status } from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { MatchCanvas } from './match-canvas.tsx';
import { Lazy } from './parts/lazy.tsx';
import { Readouts, useReadouts } from './readouts.tsx';
import { watchLink } from './route.ts';
import { useIsStarted, useMatch } from './use-match.ts';
import { useRecovery } from './use-recovery.ts';

const STATUS_TEXTS: Readonly<Partial<Record<Status['name'], string>>> = {
  connecting: 'Joining…',
  waiting: 'Waiting for the room…',
  reconnecting: 'Reconnecting…',
  suspended: 'Paused',
};

interface Props {
  readonly game: ListedGame;
  readonly how: PlayOptions;
  /** The page has just reloaded itself for a new version. */
  readonly isUpdated: boolean;
  readonly onAgain: () => void;
}

export function PlayScreen({ game, how, isUpdated, onAgain }: Props): JSX.Element {
  const { playing, status } = useMatch(game, how);
  const isStarted = useIsStarted(playing);
  const [isInviting, setIsInviting] = useState(false);
  const match = status.name === 'ended' ? undefined : playing?.match;
  const readouts = useReadouts(playing);
  const isReloading = useRecovery(status, readouts, onAgain);

  const statusText = STATUS_TEXTS[status.name];
  return (
    <main data-status={status.name} data-room={playing?.match.roomId}>
      <header>
        <Readouts readouts={readouts} />
        {match && isStarted && (
          <button
            class="button quiet"
            type="button"
            aria-expanded={isInviting}
            onClick={() => setIsInviting(!isInviting)}
          >
            Invite
          </button>
        )}
        <a class="button quiet" href="#/" onClick={() => void playing?.match.leave()}>
          Leave
        </a>
      </header>
      <MatchCanvas playing={playing} label={game.title} />
      {isUpdated && status.name !== 'ended' && (
        <p class="notice" role="status">
          The game was updated, so the page reloaded.
        </p>
      )}
      <p class="hint">{playing?.match.isSpectator ? 'You are watching.' : playing?.drawing.hint}</p>
      {match && <Lazy load={() => import('./social/room-panel.tsx')} props={{ match }} />}
      {match && (isInviting || !isStarted) && (
        <Lazy
          load={() => import('./lobby/room-dialog.tsx')}
          props={{ match, isStarted, onClose: () => setIsInviting(false) }}
        />
      )}
      {statusText && (
        <p class="dialog" role="status">
          {statusText}
        </p>
      )}
      {status.name === 'ended' && (
        <EndDialog
          ending={status}
          readouts={readouts}
          isReloading={isReloading}
          replayLink={playing && isWatchable(status) ? watchLink(playing.match) : undefined}
          onAgain={onAgain}
        />
      )}
    </main>
  );
}
