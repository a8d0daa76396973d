import { createHash, randomUUID } from 'node:crypto';

/** The part of a trace header that stands for one function. */
export function lineageHash(functionArn: string): string {
  return createHash('sha256').update(functionArn).digest('hex').slice(0, 8);
}

export function newTraceRoot(nowMs: number): string {
  const epoch = Math.floor(nowMs / 1000).toString(16);
  return `Root=1-${epoch.padStart(8, '0')}-${randomUUID().replaceAll('-', '').slice(0, 24)}`;
}

/**
 * Adds one run of a function to a caller's trace header, as in `Lineage=a87bd80c:1|68fd508a:5`.
 * Each count is one less than the runs of that function in the chain, so siblings do not add up.
 */
export function extendLineage(
  callerTrace: string,
  hash: string,
): { traceId: string; runs: number } {
  const fields = callerTrace.split(';');
  const lineage = fields.find((field) => field.startsWith('Lineage=')) ?? '';
  const entries: string[] = lineage.match(/[0-9a-f]{8}:\d+/g) ?? [];
  const own = entries.find((entry) => entry.startsWith(hash));
  const count = own === undefined ? 0 : Number(own.slice(hash.length + 1)) + 1;
  const extended = [...entries.filter((entry) => entry !== own), `${hash}:${count}`];
  const root = fields.find((field) => field.startsWith('Root=')) ?? '';
  return { traceId: `${root};Sampled=0;Lineage=${extended.join('|')}`, runs: count + 1 };
}
