import { useEffect, useState } from 'preact/hooks';
import { fetchRecording } from '../../sdk/api/fetch-recording.ts';
import { endingOf, PlatformError, type Status } from '../../sdk/index.ts';
import { loadPart } from '../../sdk/load-part.ts';
import type { Playback } from '../../sdk/replay/playback.ts';
import { watchBundled } from '../../sdk/replay/watch.ts';
import type { ListedGame } from '../catalog.ts';
import { openApi } from '../platform.ts';
import type { Playing } from '../use-match.ts';

export interface Watching extends Playing {
  readonly match: Playback;
}

/** Fetches a finished match, and the code that plays it again. */
export function usePlayback(
  games: readonly ListedGame[],
  roomId: string,
  seat: number,
): { watching: Watching | undefined; status: Status } {
  const [watching, setWatching] = useState<Watching>();
  const [status, setStatus] = useState<Status>({ name: 'connecting' });
  useEffect(() => {
    open(games, roomId, seat).then(
      (opened) => {
        opened.match.on('status', setStatus);
        setStatus(opened.match.status);
        setWatching(opened);
      },
      (error: unknown) => setStatus({ name: 'ended', ...endingOf(error) }),
    );
  }, []);
  return { watching, status };
}

async function open(games: readonly ListedGame[], roomId: string, seat: number): Promise<Watching> {
  const recording = await fetchRecording(await openApi(), roomId);
  const game = games.find(({ id }) => id === recording.game);
  if (game === undefined)
    throw new PlatformError('no-such-game', `There is no game "${recording.game}" any more.`);
  const [rules, ai, drawing] = await loadPart(
    Promise.all([game.loadRules(), game.loadAi(), game.loadDraw()]),
  );
  const match = await watchBundled(
    { ...game, rules: rules.default, ai: ai.default },
    recording,
    seat,
  );
  return { match, drawing: drawing.default };
}
