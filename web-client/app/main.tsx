import { render, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReloadReason } from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { HomeScreen } from './home-screen.tsx';
import { Lazy } from './parts/lazy.tsx';
import { reloader } from './platform.ts';
import { PlayScreen } from './play-screen.tsx';
import { routeOf } from './route.ts';
import { LAZY_SCREENS } from './screens.ts';
import { WatchScreen } from './watch-screen.tsx';

export function startApp(games: readonly ListedGame[]): void {
  render(<App games={games} reloadedFor={reloader.takeReason()} />, document.body);
}

interface Props {
  readonly games: readonly ListedGame[];
  readonly reloadedFor: ReloadReason | undefined;
}

function App({ games, reloadedFor }: Props): JSX.Element {
  const [reason, setReason] = useState(reloadedFor);
  const [hash, setHash] = useState(location.hash);
  const [round, setRound] = useState(0);
  useEffect(() => {
    const follow = (): void => {
      setReason(undefined);
      setHash(location.hash);
    };
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);

  const route = routeOf(hash);
  const key = `${round}${hash}`;
  const load = LAZY_SCREENS.get(route.screen);
  if (load) return <Lazy key={key} load={load} props={{ games, route }} />;
  const onAgain = (): void => {
    setReason(undefined);
    setRound(round + 1);
  };
  if (route.screen === 'watch')
    return (
      <WatchScreen
        key={key}
        games={games}
        roomId={route.name}
        seat={Number(route.query['seat'] ?? 0)}
        onAgain={onAgain}
      />
    );
  if (route.screen !== 'play') return <HomeScreen games={games} />;
  const game = games.find(({ id }) => id === route.name);
  if (game === undefined)
    return <HomeScreen games={games} problem={`There is no game "${route.name}".`} />;
  if (reason?.ending.code === 'game-changed') {
    return (
      <main>
        <EndDialog ending={reason.ending} readouts={reason.readouts} onAgain={onAgain} />
      </main>
    );
  }
  return (
    <PlayScreen
      key={key}
      game={game}
      how={{ options: route.query }}
      isUpdated={reason !== undefined}
      onAgain={onAgain}
    />
  );
}
