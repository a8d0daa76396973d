import type { JSX } from 'preact';
import type { ListedGame } from './catalog.ts';

export function HomeScreen({
  games,
  problem,
}: {
  games: readonly ListedGame[];
  problem?: string;
}): JSX.Element {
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
        <a key={id} class="button" href={`#/play/${id}`}>
          Play {title}
        </a>
      ))}
    </main>
  );
}
