import { createRoom } from '../../../engine/contracts/api/lobby.ts';
import type { Game } from '../../../engine/game/definition.ts';
import { ledgerBuild } from '../../simulation/ledger.ts';
import type { Page, PageSetup, WorldSetup } from '../../simulation/world.ts';
import { untilPlaying } from '../../support/simulated.ts';
import { rigWith } from '../rig.ts';

/** The ledger game, open to spectators, with some of its rules changed. */
export function ledgerWith(changes: Partial<Game> = {}) {
  const build = ledgerBuild({}, { frameRate: 5 });
  return { ...build, rules: { ...build.rules, view: undefined, ...changes } };
}

export function lobbyRig(changes: Partial<Game> = {}, setup: Partial<WorldSetup> = {}) {
  const build = ledgerWith(changes);
  const { world, api } = rigWith({ builds: [build], ...setup });

  async function guest() {
    const { token, userId } = await world.store.users.createGuest(world.clock.now());
    const client = api.client();
    client.token = token;
    const enter = async (roomId: string, how?: PageSetup) => {
      const page = await world.openPage(roomId, userId, userId, how);
      await untilPlaying(world, [page], 30_000);
      return page;
    };
    const create = async (how: { isPublic?: boolean; isManual?: boolean } = {}) =>
      (await client.call(createRoom, { game: 'ledger', ...how })).roomId;
    return { userId, client, enter, create };
  }

  async function endingOf({ match }: Page, limitMs = 10_000) {
    await world.clock.runUntil(() => match.status.name === 'ended', limitMs);
    return match.status.name === 'ended' ? match.status.code : match.status.name;
  }

  /** The scores that are on record for a room. */
  const scoresOf = (roomId: string) =>
    world.table
      .scan('actor#')
      .filter((item) => item['roomId'] === roomId && String(item['sk']).startsWith('result#'))
      .map((item) => item['score']);

  return { world, api, build, guest, endingOf, scoresOf };
}

export const codeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'ok',
    (error: { code: string }) => error.code,
  );
