import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { setNickname, type Account } from '../../../engine/contracts/api/accounts.ts';
import type { ListedGame } from '../catalog.ts';
import { Field, Form } from '../parts/form.tsx';

interface Props {
  readonly account: Account;
  readonly games: readonly ListedGame[];
  readonly onChange: () => void;
}

/** Who the player is, and their nickname in each game. */
export function Profile({ account, games, onChange }: Props): JSX.Element {
  const [savedGame, setSavedGame] = useState<string>();
  const nicknameIn = (id: string): string =>
    account.actors.find(({ game }) => game === id)?.nickname ?? account.name;
  return (
    <section>
      <h2>
        <bdi>{account.name}</bdi>
      </h2>
      {account.login !== undefined && (
        <p>
          Signed in as <bdi>{account.login}</bdi>
        </p>
      )}
      <p class="faint">
        User id: <span class="copyable">{account.userId}</span>
      </p>
      {account.isOperator && <a href="#/console">Open the console</a>}
      {games.map(({ id, title }) => (
        <Form
          key={`${id} ${nicknameIn(id)}`}
          submit="Save nickname"
          onSubmit={(api, field) => {
            setSavedGame(undefined);
            return api.call(setNickname, { game: id, nickname: field('nickname') });
          }}
          onDone={() => {
            setSavedGame(id);
            onChange();
          }}
        >
          <Field
            label={`Nickname in ${title}`}
            name="nickname"
            autoComplete="nickname"
            defaultValue={nicknameIn(id)}
          />
          {savedGame === id && <p role="status">Saved. It shows from your next match.</p>}
        </Form>
      ))}
    </section>
  );
}
