import type { RoomSample } from '../../../engine/contracts/api/control.ts';

export const WINDOW_SECONDS = 60;

/** A master's sample, with what this page measured meanwhile. */
export interface Point extends RoomSample {
  /** The scripted players' median, from sending a command to seeing it in a view. */
  readonly endToEndMs?: number | undefined;
}

/** The last minute of a room's samples, gathered from reports that overlap. */
export class History {
  points: readonly Point[] = [];
  #newestAtMs: number | undefined;

  /** The first report only says where to begin: its samples may be from long ago. */
  add(samples: readonly RoomSample[], takeResponsesMs: () => number[]): void {
    const fresh = samples.filter(({ atMs }) => atMs > (this.#newestAtMs ?? Infinity));
    const newestAtMs = Math.max(this.#newestAtMs ?? 0, samples.at(-1)?.atMs ?? 0);
    this.#newestAtMs = newestAtMs;
    if (fresh.length === 0) return;
    const sorted = takeResponsesMs().sort((first, second) => first - second);
    const endToEndMs = sorted[(sorted.length - 1) >> 1];
    this.points = [...this.points, ...fresh.map((sample) => ({ ...sample, endToEndMs }))].filter(
      ({ atMs }) => atMs >= newestAtMs - WINDOW_SECONDS * 1000,
    );
  }
}
