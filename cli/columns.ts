/** Rows of text, with each column as wide as its widest cell. */
export function formatColumns(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const format = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd();
  return rows.map(format).join('\n');
}
