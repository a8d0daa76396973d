export interface BenchmarkFlags {
  /** A folder of Moving AI maps. */
  readonly maps?: string | undefined;
}

export interface BenchmarkResult {
  /** Above 1, Ghostloop is ahead. */
  readonly ratios: Record<string, number>;
  readonly table: string;
  readonly details?: object;
}

/** Columns aligned to the right, under their headings. */
export function formatTable(headings: string[], rows: (string | number)[][]): string {
  const lines = [headings, ...rows.map((row) => row.map(String))];
  const widths = headings.map((_, column) =>
    Math.max(...lines.map((line) => line[column]?.length ?? 0)),
  );
  const format = (line: string[]): string =>
    line.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  ');
  return lines.map(format).join('\n');
}

export function formatTarget(target: string, isMet: boolean): string {
  return `Target ${isMet ? 'met' : 'MISSED'}: ${target}.`;
}
