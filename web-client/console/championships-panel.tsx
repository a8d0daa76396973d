import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  cancelChampionship,
  createChampionship,
  listChampionships,
  type Championship,
} from '../../engine/contracts/api/championships.ts';
import { Field, Form } from '../app/parts/form.tsx';
import { Problem } from '../app/parts/page.tsx';
import { PagedList } from '../app/parts/paged-list.tsx';
import { useAction } from '../app/parts/use-api.ts';
import { ChampionshipSummary } from '../app/scores/championships.tsx';
import { GameSelect } from './game-select.tsx';

interface Props {
  readonly games: readonly { readonly id: string; readonly title: string }[];
}

export default function ChampionshipsPanel({ games }: Props): JSX.Element {
  const [game, setGame] = useState(games[0]?.id ?? '');
  const [round, setRound] = useState(0);
  return (
    <>
      <section>
        <GameSelect games={games} chosen={game} onChoose={setGame} />
        <PagedList
          key={`${game}#${round}`}
          load={(api, cursor) => api.call(listChampionships, { game, cursor })}
          empty="This game has no championship yet."
          row={(championship, reload) => (
            <Row key={championship.id} championship={championship} onCancelled={reload} />
          )}
        />
      </section>
      <section>
        <h2>A new championship</h2>
        <Form
          submit="Create"
          onDone={() => setRound(round + 1)}
          onSubmit={(api, field) =>
            api.call(createChampionship, {
              game,
              title: field('title'),
              settings: field('settings').trim(),
              startsAtMs: field('start') ? new Date(field('start')).getTime() : undefined,
              endsAtMs: new Date(field('end')).getTime(),
            })
          }
        >
          <Field label="Title" name="title" />
          <Field label="Options, as name=value&name=value (optional)" name="settings" isOptional />
          <Field
            label="Start, in your time (now, if empty)"
            name="start"
            type="datetime-local"
            isOptional
          />
          <Field label="End, in your time" name="end" type="datetime-local" />
        </Form>
      </section>
    </>
  );
}

function Row({
  championship,
  onCancelled,
}: {
  championship: Championship;
  onCancelled: () => void;
}): JSX.Element {
  const { game, id, title, phase } = championship;
  const { isBusy, problem, run } = useAction(onCancelled);
  const cancel = (): void => {
    if (confirm(`Cancel "${title}"? Its standings will be lost.`))
      run((api) => api.call(cancelChampionship, { game, championshipId: id }));
  };
  return (
    <>
      <ChampionshipSummary championship={championship} />
      <Problem text={problem} />
      {(phase === 'upcoming' || phase === 'open') && (
        <button class="button small danger" type="button" disabled={isBusy} onClick={cancel}>
          Cancel
        </button>
      )}
    </>
  );
}
