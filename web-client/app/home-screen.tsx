import type { JSX } from 'preact';
import { getPlatform } from '../../engine/contracts/api/platform.ts';
import type { ListedGame } from './catalog.ts';
import { useApi } from './parts/use-api.ts';

export function HomeScreen({
  games,
  problem,
}: {
  games: readonly ListedGame[];
  problem?: string;
}): JSX.Element {
  const platform = useApi((api) => api.call(getPlatform, {}), []).value;
  return (
    <main class="home">
      <img src="/icon.svg" alt="" width="112" height="112" />
      <h1>Ghostloop</h1>
      {problem ? (
        <p role="alert">{problem}</p>
      ) : (
        <p>Friends who open this address join your match.</p>
      )}
      {games.map(({ id, title }) => (
        <section key={id} aria-label={title}>
          <a class="button" href={`#/play/${id}`}>
            Play {title}
          </a>
          <nav aria-label={title}>
            <a class="button quiet" href={`#/rooms/${id}`}>
              Rooms
            </a>
            <a class="button quiet" href={`#/scores/${id}`}>
              Scores
            </a>
          </nav>
        </section>
      ))}
      <nav aria-label="You">
        <a class="button quiet" href="#/account">
          Account
        </a>
        {platform?.services.includes('friends') && (
          <a class="button quiet" href="#/friends">
            Friends
          </a>
        )}
      </nav>
    </main>
  );
}
