import type { JSX } from 'preact';
import type { Ending, Readout } from '../sdk/index.ts';
import { Readouts } from './readouts.tsx';

/** The way forward, where it is not "Try again". */
const ACTIONS: Readonly<Record<string, string>> = {
  finished: 'Play again',
  'room-closed': 'Play again',
  'game-changed': 'Play again',
  'game-error': 'Play again',
  'seat-lost': 'Play again',
  replaced: 'Play here',
};

/** Asking again would get the same answer. */
const HOPELESS = ['bad-option', 'bad-request', 'no-such-game'];

interface Props {
  readonly ending: Ending;
  readonly readouts: readonly Readout[];
  readonly onAgain: () => void;
}

export function EndDialog({ ending: { code, message }, readouts, onAgain }: Props): JSX.Element {
  const isStale = code === 'stale-client';
  return (
    <div class="dialog" role="alertdialog" aria-labelledby="ending" data-ending={code}>
      <p id="ending">{message}</p>
      {readouts.length > 0 && <Readouts readouts={readouts} />}
      {!HOPELESS.includes(code) && (
        <button class="button" autofocus onClick={isStale ? () => location.reload() : onAgain}>
          {isStale ? 'Reload' : (ACTIONS[code] ?? 'Try again')}
        </button>
      )}
      <a class="button quiet" href="#/">
        All games
      </a>
    </div>
  );
}
