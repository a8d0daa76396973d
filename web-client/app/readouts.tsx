import type { JSX } from 'preact';
import type { Readout } from '../sdk/index.ts';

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
