import type { MemoryTable } from '../simulation/memory-table.ts';

/** Every result that masters have written, without what follows from it. */
export function storedResults(table: MemoryTable) {
  return table.scan('actor#').filter(({ sk }) => String(sk).startsWith('result#'));
}
