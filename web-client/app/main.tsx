import { render, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ListedGame } from './catalog.ts';
import { HomeScreen } from './home-screen.tsx';
import { PlayScreen } from './play-screen.tsx';
import { routeOf } from './route.ts';

export function startApp(games: readonly ListedGame[]): void {
  render(<App games={games} />, document.body);
}

function App({ games }: { games: readonly ListedGame[] }): JSX.Element {
  const [hash, setHash] = useState(location.hash);
  const [round, setRound] = useState(0);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);

  const route = routeOf(hash);
  if (route.screen === 'home') return <HomeScreen games={games} />;
  const game = games.find(({ id }) => id === route.game);
  if (game === undefined)
    return <HomeScreen games={games} problem={`There is no game "${route.game}".`} />;
  return (
    <PlayScreen
      key={`${round}${hash}`}
      game={game}
      options={route.options}
      onAgain={() => setRound(round + 1)}
    />
  );
}
