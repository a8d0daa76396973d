import type { JSX } from 'preact';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { MatchCanvas } from './match-canvas.tsx';
import { PlaybackControls } from './playback-controls.tsx';
import { Readouts, useReadouts } from './readouts.tsx';
import { usePlayback } from './use-playback.ts';

interface Props {
  readonly games: readonly ListedGame[];
  readonly roomId: string;
  readonly seat: number;
  readonly onAgain: () => void;
}

export function WatchScreen({ games, roomId, seat, onAgain }: Props): JSX.Element {
  const { watching, status } = usePlayback(games, roomId, seat);
  const readouts = useReadouts(watching);
  return (
    <main data-replay={status.name}>
      <header>
        <Readouts readouts={readouts} />
        <a class="button quiet" href="#/">
          Close
        </a>
      </header>
      <MatchCanvas playing={watching} label="Replay" />
      {watching && <PlaybackControls playback={watching.match} />}
      {status.name === 'connecting' && (
        <p class="dialog" role="status">
          Loading the replay…
        </p>
      )}
      {status.name === 'ended' && <EndDialog ending={status} readouts={[]} onAgain={onAgain} />}
    </main>
  );
}
