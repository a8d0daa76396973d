import type { SourceMap } from 'node:module';
import { resolve } from 'node:path';
import type { Place } from '../mistakes.ts';

/** Where a bundle's line and column came from. The map's paths start from `directory`. */
export function sourcePlace(
  map: SourceMap,
  directory: string,
  line: number,
  column: number,
): Place | undefined {
  const entry = map.findEntry(line - 1, column - 1);
  if (!('originalSource' in entry) || !entry.originalSource) return undefined;
  return {
    file: resolve(directory, entry.originalSource),
    line: entry.originalLine + 1,
    column: entry.originalColumn + 1,
  };
}
