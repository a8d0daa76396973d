import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { showMatch, type Readout, type Status } from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { Readouts } from './readouts.tsx';
import { useMatch, type Playing } from './use-match.ts';

const STATUS_TEXTS: Readonly<Partial<Record<Status['name'], string>>> = {
  connecting: 'Joining…',
  waiting: 'Waiting for the room…',
  reconnecting: 'Reconnecting…',
  suspended: 'Paused',
};

interface Props {
  readonly game: ListedGame;
  readonly options: Record<string, string>;
  readonly onAgain: () => void;
}

export function PlayScreen({ game, options, onAgain }: Props): JSX.Element {
  const { playing, status } = useMatch(game, options);
  const canvas = useRef<HTMLCanvasElement>(null);
  const readouts = useReadouts(playing);
  useEffect(() => {
    const life = new AbortController();
    if (playing && canvas.current)
      showMatch(canvas.current, playing.match, playing.drawing, life.signal);
    return () => life.abort();
  }, [playing]);

  const statusText = STATUS_TEXTS[status.name];
  return (
    <main data-status={status.name} data-room={playing?.match.roomId}>
      <header>
        <Readouts readouts={readouts} />
        <a class="button quiet" href="#/" onClick={() => void playing?.match.leave()}>
          Leave
        </a>
      </header>
      <canvas ref={canvas} role="img" aria-label={game.title} />
      <p class="hint">{playing?.drawing.hint}</p>
      {statusText && (
        <p class="dialog" role="status">
          {statusText}
        </p>
      )}
      {status.name === 'ended' && (
        <EndDialog ending={status} readouts={readouts} onAgain={onAgain} />
      )}
    </main>
  );
}

/** From the master's views, not from prediction: a score that is shown is one that was made. */
function useReadouts(playing: Playing | undefined): Readout[] {
  const [readouts, setReadouts] = useState<Readout[]>([]);
  useEffect(() => {
    if (playing === undefined) return undefined;
    const { match, drawing } = playing;
    const { seat, options, world } = match;
    return match.on('view', ({ view, frame }) =>
      setReadouts(drawing.readouts?.({ view, frame, seat, options, world }) ?? []),
    );
  }, [playing]);
  return readouts;
}
