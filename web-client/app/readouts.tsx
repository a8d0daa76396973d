import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Readout } from '../sdk/index.ts';
import type { Playing } from './use-match.ts';

export function Readouts({ readouts }: { readouts: readonly Readout[] }): JSX.Element {
  return (
    <dl>
      {readouts.map(({ label, value, color }) => (
        <div key={label} data-readout={label}>
          <dt>{label}</dt>
          <dd style={{ color }}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** From the master's views, not from prediction: a score that is shown is one that was made. */
export function useReadouts(playing: Playing | undefined): Readout[] {
  const [readouts, setReadouts] = useState<Readout[]>([]);
  useLayoutEffect(() => {
    if (playing === undefined) return undefined;
    const { match, drawing } = playing;
    const { options, world } = match;
    return match.on('view', ({ view, frame }) =>
      setReadouts(drawing.readouts?.({ view, frame, seat: match.seat, options, world }) ?? []),
    );
  }, [playing]);
  return readouts;
}
