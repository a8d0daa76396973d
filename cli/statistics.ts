export type Percentiles = Readonly<Record<'p50' | 'p95' | 'p99', number>>;

export function percentiles(values: readonly number[], digits = 2): Percentiles {
  const sorted = values.toSorted((first, second) => first - second);
  const at = (share: number): number =>
    round(sorted[Math.ceil(share * sorted.length) - 1] ?? 0, digits);
  return { p50: at(0.5), p95: at(0.95), p99: at(0.99) };
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}
