import type { JSX } from 'preact';
import { dismissInvitation, listInvitations } from '../../../engine/contracts/api/friends.ts';
import { ActionButton } from '../parts/action-button.tsx';
import { Problem } from '../parts/page.tsx';
import { useApi } from '../parts/use-api.ts';
import { roomLink } from '../route.ts';

export const REFRESH_MS = 15_000;

export function titleOf(games: readonly { id: string; title: string }[], game: string): string {
  return games.find(({ id }) => id === game)?.title ?? game;
}

interface Props {
  readonly games: readonly { id: string; title: string }[];
  /** The room that the player is in already. */
  readonly roomId?: string;
  readonly onJoin?: () => void;
}

/** Shows nothing while there is no invitation. One page holds one from every friend. */
export function InvitationList({ games, roomId, onJoin }: Props): JSX.Element {
  const { value, problem, reload } = useApi(
    (api) => api.call(listInvitations, { limit: 100 }),
    [],
    REFRESH_MS,
  );
  const invitations = value?.items.filter((each) => each.roomId !== roomId) ?? [];
  if (invitations.length === 0) return <Problem text={problem} />;
  return (
    <section>
      <h2>Invitations</h2>
      <ul class="rows">
        {invitations.map(({ userId, name, game, roomId: invitedTo }) => (
          <li key={userId}>
            <div class="deeds">
              <p class="grow">
                <bdi>{name}</bdi>
                <small class="faint">invites you to {titleOf(games, game)}</small>
              </p>
              <a class="button small" href={roomLink(invitedTo)} onClick={onJoin}>
                Join
              </a>
              <ActionButton
                label="Dismiss"
                look="quiet"
                act={(api) => api.call(dismissInvitation, { userId })}
                onDone={reload}
              />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
