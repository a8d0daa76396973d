import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  getChampionshipAroundMe,
  getChampionshipStandings,
  listChampionships,
  type Championship,
} from '../../../engine/contracts/api/championships.ts';
import { PagedList } from '../parts/paged-list.tsx';
import { Standings } from './standings.tsx';
import { phaseText, playLink, settingsLabel } from './wording.ts';

export function Championships({ game }: { game: string }): JSX.Element {
  const [chosen, setChosen] = useState<Championship>();
  if (chosen === undefined) {
    return (
      <PagedList
        load={(api, cursor) => api.call(listChampionships, { game, cursor })}
        empty="There is no championship yet."
        everyMs={30_000}
        row={(championship) => (
          <>
            <ChampionshipSummary championship={championship} />
            <button
              class="button small quiet"
              type="button"
              onClick={() => setChosen(championship)}
            >
              Standings
            </button>
            {championship.phase === 'open' && (
              <a class="button small" href={playLink(game, championship.settings)}>
                Enter
              </a>
            )}
          </>
        )}
      />
    );
  }
  const named = { game, championshipId: chosen.id };
  return (
    <>
      <ChampionshipSummary championship={chosen} />
      <Standings
        top={(api, cursor) => api.call(getChampionshipStandings, { ...named, cursor })}
        aroundMe={(api) => api.call(getChampionshipAroundMe, named)}
      />
      <button class="button quiet" type="button" onClick={() => setChosen(undefined)}>
        All championships
      </button>
    </>
  );
}

export function ChampionshipSummary({ championship }: { championship: Championship }): JSX.Element {
  return (
    <span class="grow">
      <bdi>{championship.title}</bdi>
      <span class="faint detail">{phaseText(championship)}</span>
      <span class="faint detail">{settingsLabel(championship.settings)}</span>
    </span>
  );
}
