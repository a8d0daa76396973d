import { render, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReloadReason } from '../sdk/index.ts';
import type { ListedGame } from './catalog.ts';
import { EndDialog } from './end-dialog.tsx';
import { HomeScreen } from './home-screen.tsx';
import { reloader } from './platform.ts';
import { PlayScreen } from './play-screen.tsx';
import { routeOf } from './route.ts';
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
  if (route.screen === 'home') return <HomeScreen games={games} />;
  const key = `${round}${hash}`;
  const onAgain = (): void => {
    setReason(undefined);
    setRound(round + 1);
  };
  if (route.screen === 'watch')
    return (
      <WatchScreen
        key={key}
        games={games}
        roomId={route.roomId}
        seat={route.seat}
        onAgain={onAgain}
      />
    );
  const game = games.find(({ id }) => id === route.game);
  if (game === undefined)
    return <HomeScreen games={games} problem={`There is no game "${route.game}".`} />;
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
      options={route.options}
      isUpdated={reason !== undefined}
      onAgain={onAgain}
    />
  );
}
