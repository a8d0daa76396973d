import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { getPlatform } from '../../engine/contracts/api/platform.ts';
import * as routes from '../../engine/contracts/api/rights.ts';
import { Field, Form } from '../app/parts/form.tsx';
import { Problem } from '../app/parts/page.tsx';
import { PagedList } from '../app/parts/paged-list.tsx';
import { useAction, useApi } from '../app/parts/use-api.ts';
import type { ApiClient } from '../sdk/index.ts';

type Games = readonly { readonly id: string; readonly title: string }[];

/** One of the lists that a user can be on. */
interface List {
  readonly label: string;
  readonly kind: routes.HeldRight['kind'];
  readonly game?: string;
}

const BANNED_FROM_ALL: List = { label: 'Banned from all games', kind: 'ban' };

/** Finds a user, and invites or bans them. */
export default function RightsPanel({ games }: { games: Games }): JSX.Element {
  const [user, setUser] = useState<string>();
  const [changes, setChanges] = useState(0);
  const { value: platform } = useApi((api) => api.call(getPlatform, {}), []);
  const lists = [BANNED_FROM_ALL];
  for (const { id, title } of games) {
    lists.push({ label: `Banned from ${title}`, kind: 'ban', game: id });
    if (platform?.games.some((game) => game.id === id && game.isByInvitation))
      lists.push({ label: `Invited to ${title}`, kind: 'grant', game: id });
  }
  const shared = { lists, changes, onChange: () => setChanges((count) => count + 1) };
  return (
    <>
      <section>
        <Form submit="Find user" onSubmit={async (_, field) => setUser(field('user'))}>
          <Field label="Login or user id" name="user" autoComplete="off" />
        </Form>
      </section>
      {user !== undefined && <UserCard key={user} user={user} {...shared} />}
      <Holders {...shared} onOpen={setUser} />
    </>
  );
}

interface Shared {
  readonly lists: readonly List[];
  /** Rises at each change, so that all that is shown is loaded again. */
  readonly changes: number;
  readonly onChange: () => void;
}

function UserCard({ user, lists, changes, onChange }: Shared & { user: string }): JSX.Element {
  const { value, problem } = useApi((api) => api.call(routes.findUser, { user }), [changes]);
  if (value === undefined) return <Problem text={problem} />;
  const { userId, name, login, kind, isOperator, rights } = value;
  const add = (api: ApiClient, field: (name: string) => string): Promise<unknown> => {
    const list = listNamed(lists, field('list'));
    const { game } = list;
    const request = { userId, reason: field('reason') };
    return list.kind === 'grant' && game !== undefined
      ? api.call(routes.grantGame, { ...request, game })
      : api.call(routes.banUser, { ...request, game });
  };
  return (
    <section>
      <h2>
        <bdi>{name}</bdi>
      </h2>
      <p class="faint">
        <bdi>{login ?? kind}</bdi> · {userId}
        {isOperator && ' · operator'}
      </p>
      <Problem text={problem} />
      <ul class="rows">
        {lists.flatMap((list) =>
          rights
            .filter((right) => right.kind === list.kind && right.game === list.game)
            .map((right) => (
              <li key={list.label}>
                <span class="grow">
                  {list.label} <Since {...right} />
                </span>
                <Lift list={list} userId={userId} onChange={onChange} />
              </li>
            )),
        )}
      </ul>
      <Form submit="Apply" onSubmit={add} onDone={onChange}>
        <label>
          Mark as
          <select name="list" required>
            <option value="">Choose…</option>
            {optionsOf(lists)}
          </select>
        </label>
        <Field label="Reason (in the user's export too)" name="reason" isOptional />
      </Form>
    </section>
  );
}

function Holders(props: Shared & { onOpen: (userId: string) => void }): JSX.Element {
  const { lists, changes, onChange, onOpen } = props;
  const [label, setLabel] = useState(BANNED_FROM_ALL.label);
  const list = listNamed(lists, label);
  const { kind, game } = list;
  return (
    <section>
      <label>
        Show users who are
        <select value={label} onChange={(event) => setLabel(event.currentTarget.value)}>
          {optionsOf(lists)}
        </select>
      </label>
      <PagedList
        key={`${changes} ${label}`}
        empty="Nobody."
        load={(api, cursor) =>
          kind === 'grant' && game !== undefined
            ? api.call(routes.listGrants, { game, cursor })
            : api.call(routes.listBans, { game, cursor })
        }
        row={(holder) => (
          <>
            <span class="grow">
              <bdi>{holder.name ?? 'A deleted user'}</bdi> <Since {...holder} />
            </span>
            <button class="button small quiet" type="button" onClick={() => onOpen(holder.userId)}>
              Open
            </button>
            <Lift list={list} userId={holder.userId} onChange={onChange} />
          </>
        )}
      />
    </section>
  );
}

function Since({ sinceMs, reason }: { sinceMs: number; reason: string }): JSX.Element {
  return (
    <span class="faint">
      since {new Date(sinceMs).toLocaleDateString()} <bdi>{reason}</bdi>
    </span>
  );
}

function Lift(props: { list: List; userId: string; onChange: () => void }): JSX.Element {
  const { list, userId, onChange } = props;
  const { kind, game } = list;
  const { isBusy, problem, run } = useAction(onChange);
  const lift = (api: ApiClient): Promise<unknown> =>
    kind === 'grant' && game !== undefined
      ? api.call(routes.revokeGame, { userId, game })
      : api.call(routes.unbanUser, { userId, game });
  return (
    <>
      <Problem text={problem} />
      <button class="button small" type="button" disabled={isBusy} onClick={() => run(lift)}>
        {kind === 'grant' ? 'Revoke' : 'Unban'}
      </button>
    </>
  );
}

function optionsOf(lists: readonly List[]): JSX.Element[] {
  return lists.map(({ label }) => <option key={label}>{label}</option>);
}

function listNamed(lists: readonly List[], label: string): List {
  return lists.find((list) => list.label === label) ?? BANNED_FROM_ALL;
}
