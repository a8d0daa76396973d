import type { JSX } from 'preact';
import { wayForward, type Ending, type Readout, type WayForward } from '../sdk/index.ts';
import { Readouts } from './readouts.tsx';

const ACTIONS: Readonly<Record<Exclude<WayForward, 'go-back'>, string>> = {
  'new-match': 'Play again',
  rejoin: 'Play on here',
  retry: 'Try again',
  reload: 'Reload',
};

interface Props {
  readonly ending: Ending;
  readonly readouts: readonly Readout[];
  readonly isReloading?: boolean;
  readonly replayLink?: string | undefined;
  readonly onAgain: () => void;
}

export function EndDialog({
  ending,
  readouts,
  isReloading,
  replayLink,
  onAgain,
}: Props): JSX.Element {
  const way = isReloading ? 'reload' : wayForward(ending);
  return (
    <div class="dialog" role="alertdialog" aria-labelledby="ending" data-ending={ending.code}>
      <p id="ending">{ending.message}</p>
      {isReloading && <p class="notice">The page will reload itself shortly.</p>}
      {readouts.length > 0 && <Readouts readouts={readouts} />}
      {way !== 'go-back' && (
        <button
          class="button"
          autofocus
          onClick={way === 'reload' ? () => location.reload() : onAgain}
        >
          {ACTIONS[way]}
        </button>
      )}
      {replayLink && (
        <a class="button quiet" href={replayLink}>
          Watch the replay
        </a>
      )}
      <a class="button quiet" href="#/">
        All games
      </a>
    </div>
  );
}
