/** Halves go away from zero, so that left and right mirror each other. Never gives -0. */
export function round(value: number): number {
  return value < 0 ? 0 - Math.round(-value) : Math.round(value) + 0;
}
