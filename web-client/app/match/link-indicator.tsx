import type { JSX } from 'preact';
import { linkQualityOf, type Match } from '../../sdk/index.ts';
import { usePolled } from './use-polled.ts';

const BARS = ['M4 17v-3', 'M11 17V9', 'M18 17V3'];
const LIT_BARS = { good: 3, fair: 2, poor: 1, lost: 0 };

/** It is no live region: a screen reader finds it when asked, and is not told of each change. */
export function LinkIndicator({ match }: { match: Match }): JSX.Element {
  const { grade, roundTripMs } = usePolled(() => linkQualityOf(match), 1000);
  const delay = grade === 'lost' ? '' : `, ${Math.round(roundTripMs)} ms`;
  return (
    <svg class="link-quality" data-grade={grade} viewBox="0 0 22 20" role="img">
      <title>{`Connection ${grade}${delay}`}</title>
      {BARS.map((bar, index) => (
        <path key={bar} d={bar} opacity={index < LIT_BARS[grade] ? 1 : 0.25} />
      ))}
      {grade === 'lost' && <path d="M2 2l6 6M8 2L2 8" stroke-width="2" />}
    </svg>
  );
}
