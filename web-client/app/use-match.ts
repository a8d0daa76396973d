import { useEffect, useState } from 'preact/hooks';
import {
  endingOf,
  followPage,
  loadPart,
  play,
  type Drawing,
  type Match,
  type PlayOptions,
  type Status,
} from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { openApi } from './platform.ts';

export interface Playing {
  readonly match: Match;
  readonly drawing: Drawing;
  /** Why the match runs on this device, in a sentence for the player. */
  readonly offlineReason?: string;
}

/** False only once a view has said so. */
export function useIsStarted(playing: Playing | undefined): boolean {
  const [isStarted, setIsStarted] = useState(true);
  useEffect(() => {
    const match = playing?.match;
    return match?.on('view', () => setIsStarted(match.isStarted));
  }, [playing]);
  return isStarted;
}

/** Joins a match for as long as the component lives. The seat is kept when it goes. */
export function useMatch(
  game: ListedGame,
  how: PlayOptions,
): { playing: Playing | undefined; status: Status } {
  const [playing, setPlaying] = useState<Playing>();
  const [status, setStatus] = useState<Status>({ name: 'connecting' });
  useEffect(() => {
    const life = new AbortController();
    join(game, how).then(
      (joined) => {
        joined.match.on('status', setStatus);
        followPage(joined.match, life.signal);
        setPlaying(joined);
      },
      (error: unknown) => setStatus({ name: 'ended', ...endingOf(error) }),
    );
    return () => life.abort();
  }, []);
  return { playing, status };
}

async function join(game: ListedGame, how: PlayOptions): Promise<Playing> {
  const [api, rules, drawing] = await Promise.all([
    openApi(),
    loadPart(game.loadRules()),
    loadPart(game.loadDraw()),
  ]);
  const match = await play(api, { ...game, rules: rules.default }, how);
  return { match, drawing: drawing.default };
}
