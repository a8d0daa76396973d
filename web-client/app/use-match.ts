import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../engine/errors.ts';
import {
  ApiClient,
  fetchAddresses,
  PlatformError,
  play,
  type Drawing,
  type Match,
  type Status,
  type TokenStore,
} from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';

export interface Playing {
  readonly match: Match;
  readonly drawing: Drawing;
}

/** Joins a match for as long as the component lives. The seat is kept when it goes. */
export function useMatch(
  game: ListedGame,
  options: Record<string, string>,
): { playing: Playing | undefined; status: Status } {
  const [playing, setPlaying] = useState<Playing>();
  const [status, setStatus] = useState<Status>({ name: 'connecting' });
  useEffect(() => {
    const life = new AbortController();
    join(game, options).then(
      (joined) => {
        joined.match.on('status', setStatus);
        followVisibility(joined.match, life.signal);
        setPlaying(joined);
      },
      (error: unknown) => {
        const code = error instanceof PlatformError ? error.code : 'failed';
        setStatus({ name: 'ended', code, message: messageOf(error) });
      },
    );
    return () => life.abort();
  }, []);
  return { playing, status };
}

let api: ApiClient | undefined;

async function join(game: ListedGame, options: Record<string, string>): Promise<Playing> {
  const [addresses, rules, drawing] = await Promise.all([
    api?.addresses ?? fetchAddresses(location.origin),
    game.loadRules(),
    game.loadDraw(),
  ]);
  api ??= new ApiClient(addresses, tokenStore());
  const match = await play(api, { ...game, rules: rules.default }, { options });
  return { match, drawing: drawing.default };
}

/** A browser that blocks storage throws at the mere mention of it. The player is then a new guest. */
function tokenStore(): TokenStore | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** A player who cannot see the game should not be in play, nor be paid for. */
function followVisibility(match: Match, signal: AbortSignal): void {
  const follow = (): void => (document.hidden || signal.aborted ? match.suspend() : match.resume());
  document.addEventListener('visibilitychange', follow, { signal });
  signal.addEventListener('abort', follow);
  follow();
}
