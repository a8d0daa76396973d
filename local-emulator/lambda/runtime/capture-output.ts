import { format } from 'node:util';
import type { Output } from './messages.ts';

const CONSOLE_LEVELS = [
  ['trace', 'TRACE'],
  ['debug', 'DEBUG'],
  ['log', 'INFO'],
  ['info', 'INFO'],
  ['warn', 'WARN'],
  ['error', 'ERROR'],
] as const;
const LONGEST_PARTIAL_LINE = 1024 * 1024;

/**
 * Sends output down the same channel as results. A worker's own stdout is buffered, and would lose
 * the last lines of a thread that ends. Returns a function that sends any unfinished line.
 */
export function captureOutput(post: (output: Output) => void): () => void {
  for (const [method, level] of CONSOLE_LEVELS) {
    console[method] = (...values: unknown[]) =>
      post({ kind: 'output', source: 'console', level, text: format(...values) });
  }
  const flushes = [captureStream('stdout', post), captureStream('stderr', post)];
  return () => flushes.forEach((flush) => flush());
}

function captureStream(source: 'stdout' | 'stderr', post: (output: Output) => void): () => void {
  let partial = '';
  const flush = (): void => {
    if (partial !== '') post({ kind: 'output', source, text: partial });
    partial = '';
  };
  process[source].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
    const lines = (partial + text).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines) post({ kind: 'output', source, text: line });
    if (partial.length > LONGEST_PARTIAL_LINE) flush();
    const callback = rest.at(-1);
    if (typeof callback === 'function') process.nextTick(callback);
    return true;
  };
  return flush;
}
