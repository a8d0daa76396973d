import type { JSX } from 'preact';
import type { ListedGame, ListedPreset } from '../catalog.ts';
import { Icon } from '../parts/icon.tsx';
import { playLink, scoresLink } from '../route.ts';
import { DefaultCover } from './default-cover.tsx';

export function GameCard({ game }: { game: ListedGame }): JSX.Element {
  const { id, title, description, coverUrl } = game;
  const [first, ...others] = game.presets;
  const settings = first?.settings ?? '';
  return (
    <section class="game" aria-label={title}>
      <div class="cover">
        {coverUrl ? <img src={coverUrl} alt="" /> : <DefaultCover game={game} />}
      </div>
      <div class="game-body">
        <h2>{title}</h2>
        {description && <p class="faint">{description}</p>}
        <a class="preset first" href={playLink(id, settings)}>
          <PresetText name={`Play ${first?.name ?? title}`} description={first?.description} />
        </a>
        {others.map((preset) => (
          <a key={preset.name} class="preset" href={playLink(id, preset.settings)}>
            <PresetText {...preset} />
          </a>
        ))}
        <div class="button-row">
          <a class="button small quiet" href={`#/rooms/${id}`} aria-label={`Rooms of ${title}`}>
            <Icon name="people" />
            Rooms
          </a>
          <a
            class="button small quiet"
            href={scoresLink(id, settings)}
            aria-label={`Scores of ${title}`}
          >
            <Icon name="trophy" />
            Scores
          </a>
        </div>
      </div>
    </section>
  );
}

function PresetText({ name, description }: Partial<ListedPreset>): JSX.Element {
  return (
    <>
      <span>
        <strong>{name}</strong> {description && <small>{description}</small>}
      </span>
      <Icon name="play" />
    </>
  );
}
