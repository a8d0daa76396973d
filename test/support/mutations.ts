import type { Random } from '../../engine/game/random.ts';

export function noise(random: Random, length: number) {
  return Uint8Array.from({ length }, () => random.below(256));
}

/** Damages a copy of `bytes`. Runs of zeros are what make a decoder read very large numbers. */
export function mutate(random: Random, bytes: Uint8Array) {
  const at = random.below(bytes.length);
  const splice = (dropped: number, added: ArrayLike<number>) =>
    Uint8Array.of(...bytes.subarray(0, at), ...Array.from(added), ...bytes.subarray(at + dropped));
  return random.pick([
    () => splice(1, [(bytes[at] ?? 0) ^ (1 << random.below(8))]),
    () => splice(1, noise(random, 1)),
    () => splice(0, new Uint8Array(1 + random.below(7))),
    () => splice(0, new Uint8Array(1 + random.below(64)).fill(255)),
    () => splice(1 + random.below(4), []),
    () => splice(bytes.length, noise(random, random.below(32))),
  ])();
}
