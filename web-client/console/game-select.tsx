import type { JSX } from 'preact';

interface Props {
  readonly games: readonly { readonly id: string; readonly title: string }[];
  readonly chosen: string;
  readonly onChoose: (game: string) => void;
}

export function GameSelect({ games, chosen, onChoose }: Props): JSX.Element {
  return (
    <label>
      Game
      <select value={chosen} onChange={(event) => onChoose(event.currentTarget.value)}>
        {games.map(({ id, title }) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
