import { systemClock } from '../../engine/clock.ts';
import type { Recording } from '../../engine/contracts/api/lobby.ts';
import type { GameAi } from '../../engine/game/ai.ts';
import { PlatformError } from './api-client.ts';
import { loadPart } from './load-part.ts';
import { loadMap, type ClientGame } from './play.ts';
import type { Playback } from './playback.ts';

/** A replay computes the tasks again, so it needs the game's AI too. */
export interface WatchedGame extends ClientGame {
  readonly ai: GameAi | undefined;
}

/**
 * Opens what `api.recording` gave, as `seat` saw it. The replay's code is loaded only now. Throws a
 * {@link PlatformError} if other code recorded the match.
 */
export async function watchBundled(
  game: WatchedGame,
  recording: Recording,
  seat = 0,
): Promise<Playback> {
  const { rules, ai, codeHash } = game;
  const { map, chunks } = recording;
  if (chunks.some((chunk) => chunk.codeHash !== codeHash)) {
    throw new PlatformError(
      'other-code',
      'This match was played on another version of the game, so this page cannot show it.',
    );
  }
  const [{ Playback }, packedMap] = await Promise.all([
    loadPart(import('./playback.ts')),
    loadMap(game, map),
  ]);
  const build = { rules, ...(ai && { ai }), codeHash, maps: { [map]: packedMap }, defaultMap: map };
  return new Playback(build, recording, { seat, clock: systemClock });
}
