import type { JSX } from 'preact';
import { isWatchable, type Status } from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { MatchCanvas } from './match-canvas.tsx';
import { Readouts, useReadouts } from './readouts.tsx';
import { watchLink } from './route.ts';
import { useMatch } from './use-match.ts';
import { useRecovery } from './use-recovery.ts';

const STATUS_TEXTS: Readonly<Partial<Record<Status['name'], string>>> = {
  connecting: 'Joining…',
  waiting: 'Waiting for the room…',
  reconnecting: 'Reconnecting…',
  suspended: 'Paused',
};

interface Props {
  readonly game: ListedGame;
  readonly options: Record<string, string>;
  /** The page has just reloaded itself for a new version. */
  readonly isUpdated: boolean;
  readonly onAgain: () => void;
}

export function PlayScreen({ game, options, isUpdated, onAgain }: Props): JSX.Element {
  const { playing, status } = useMatch(game, options);
  const readouts = useReadouts(playing);
  const isReloading = useRecovery(status, readouts, onAgain);

  const statusText = STATUS_TEXTS[status.name];
  return (
    <main data-status={status.name} data-room={playing?.match.roomId}>
      <header>
        <Readouts readouts={readouts} />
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
      <p class="hint">{playing?.drawing.hint}</p>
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
