export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The item in the middle when they are ordered by `measure`. */
export function medianBy<Item>(items: readonly Item[], measure: (item: Item) => number): Item {
  const middle = items.toSorted((first, second) => measure(first) - measure(second))[
    items.length >> 1
  ];
  if (middle === undefined) throw new RangeError('Nothing was measured.');
  return middle;
}

export function median(values: readonly number[]): number {
  return medianBy(values, (value) => value);
}

/** The value that `share` of the values lie below. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((first, second) => first - second)[Math.floor(share * values.length)] ?? 0;
}
