// A search cannot foretell which of two numbers is larger, so a branch on it would often be wrong.

/** How far apart two 32-bit whole numbers are. */
export function gap(first: number, second: number): number {
  const difference = (first - second) | 0;
  return ((difference ^ (difference >> 31)) - (difference >> 31)) | 0;
}

export function larger(first: number, second: number): number {
  const difference = (first - second) | 0;
  return (first - (difference & (difference >> 31))) | 0;
}
