import type { CheckReport } from './check-platform.ts';
import type { StepReport } from './checklist.ts';

const MARKS = { ok: 'ok', failed: 'FAILED', skipped: 'skipped' } as const;

const LATENCY_LABELS: Readonly<Record<string, string>> = {
  apiCall: 'API call',
  handshake: 'Socket handshake',
  command: 'Command to view',
  viewGap: 'Between views',
};

export function formatStep({ name, status, detail, elapsedMs }: StepReport): string {
  return `${MARKS[status].padEnd(8)}${name.padEnd(12)}${`${elapsedMs} ms`.padStart(9)}  ${detail}`;
}

export function formatSummary({ ok, steps, latenciesMs }: CheckReport): string {
  const latencies = Object.entries(latenciesMs).map(([name, { count, p50, p99 }]) => {
    const figures =
      count === 1
        ? `${Math.round(p50)} ms`
        : `p50 ${Math.round(p50)} ms, p99 ${Math.round(p99)} ms, of ${count}`;
    return `${(LATENCY_LABELS[name] ?? name).padEnd(18)}${figures}`;
  });
  const paragraphs = [
    latencies.join('\n'),
    ...(ok ? ['The platform works.'] : formatCauses(steps)),
  ];
  return `\n${paragraphs.filter(Boolean).join('\n\n')}`;
}

/** Each cause once, however many steps it broke. */
function formatCauses(steps: readonly StepReport[]): string[] {
  const texts = steps.flatMap(({ failure }) =>
    failure ? [`Likely cause (${failure.kind}): ${failure.cause}\nFix: ${failure.fix}`] : [],
  );
  return [...new Set(texts)];
}
