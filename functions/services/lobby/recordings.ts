import type { Recording } from '../../../engine/contracts/api/lobby.ts';
import { ApiError } from '../http/api-error.ts';
import type { Platform } from '../platform.ts';

/** A page costs a hundred times what other replies do, so pages have daily budgets of their own. */
export async function recordingPage(
  { store, clock, limits }: Platform,
  { roomId, from, address }: { roomId: string; from: number; address: string },
): Promise<Recording> {
  const { counters, journals } = store;
  const missing = new ApiError(
    404,
    'no-recording',
    `There is no recording of this match. One is there once a match has ended, for ${limits.replayDays} days.`,
  );
  if (!(await journals.hasEnd(roomId))) throw missing;
  const nowMs = clock.now();
  const isAllowed =
    (await counters.take(`replayPages#address#${address}`, limits.replayPagesPerAddress, nowMs)) &&
    (await counters.take('replayPages#all', limits.replayPagesInAll, nowMs));
  if (!isAllowed) {
    throw new ApiError(
      429,
      'too-many-replays',
      'Too many replays have been fetched today. Try again after midnight UTC.',
    );
  }
  const page = await journals.read(roomId, from, nowMs);
  if (page === undefined) throw missing;
  return page;
}
