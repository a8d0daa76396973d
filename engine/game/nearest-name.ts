/** The name that `typed` is most likely a slip for, if any is close. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  const allowedEdits = Math.max(1, Math.floor(typed.length / 3));
  return names
    .map((name) => ({ name, edits: editsBetween(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowedEdits)
    .toSorted((first, second) => first.edits - second.edits)[0]?.name;
}

/** Counts letters added, dropped, changed or swapped with the next. */
function editsBetween(from: string, to: string): number {
  const width = to.length + 1;
  const table: number[] = [];
  const at = (row: number, column: number): number => table[row * width + column] ?? Infinity;
  for (let row = 0; row <= from.length; row++) {
    for (let column = 0; column <= to.length; column++) {
      if (row === 0 || column === 0) {
        table.push(row + column);
        continue;
      }
      const isSwap = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      table.push(
        Math.min(
          at(row - 1, column) + 1,
          at(row, column - 1) + 1,
          at(row - 1, column - 1) + Number(from[row - 1] !== to[column - 1]),
          isSwap ? at(row - 2, column - 2) + 1 : Infinity,
        ),
      );
    }
  }
  return at(from.length, to.length);
}
