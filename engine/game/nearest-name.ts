import leven from 'leven';

/** The name that `typed` is most likely a slip for, if any is close. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  // Two letters that are swapped count as two edits.
  const allowedEdits = Math.ceil(typed.length / 3);
  return names
    .map((name) => ({ name, edits: leven(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowedEdits)
    .toSorted((first, second) => first.edits - second.edits)[0]?.name;
}
