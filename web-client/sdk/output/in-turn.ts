import type { Sound } from './synthesizer.ts';

/** One sound made of several, each starting `gapMs` after the one before. */
export function inTurn(gapMs: number, sounds: readonly Sound[]): Sound {
  return sounds.flatMap((sound, index) =>
    sound.map((tone) => ({ ...tone, atMs: index * gapMs + (tone.atMs ?? 0) })),
  );
}
