import { expect, it } from 'vitest';
import {
  createChampionship,
  getChampionshipStandings,
} from '../../../engine/contracts/api/championships.ts';
import { createRoom } from '../../../engine/contracts/api/lobby.ts';
import { rigWith } from '../../functions/rig.ts';
import { operatorClient } from '../../support/operator.ts';
import { RANCH, sceneOf } from '../../support/ranch.ts';
import { untilPlaying } from '../../support/simulated.ts';

it('counts a win in the ring towards a championship, once its farmer leaves the market', async () => {
  const { world, api } = rigWith({ builds: [RANCH] });
  const operator = await operatorClient(world, api);
  const { id: championshipId } = await operator.call(createChampionship, {
    game: 'ranch',
    title: 'Cup',
    settings: 'place=market',
    endsAtMs: world.clock.now() + 3_600_000,
  });
  const { roomId } = await operator.call(createRoom, {
    game: 'ranch',
    options: { place: 'market' },
  });
  const pages = [];
  for (let seat = 0; seat < 2; seat++) {
    const { userId } = await world.store.users.createGuest(world.clock.now());
    pages.push(await world.openPage(roomId, userId, userId));
  }
  await untilPlaying(world, pages);
  const [first, second] = pages;
  const act = async (page, name, args) => {
    page.match.send(name, args);
    await world.clock.advance(2000);
  };
  const piplingOf = (page) => sceneOf(page).view.own.herd[0].id;

  await act(first, 'challenge', { rival: second.match.seat, pipling: piplingOf(first), stake: 5 });
  const { number } = sceneOf(first).view.fight;
  await act(second, 'enter', { number, pipling: piplingOf(second) });
  await act(first, 'choose', { number, moves: ['dodge', 'dodge', 'dodge'] });
  await act(second, 'choose', { number, moves: ['charge', 'charge', 'charge'] });
  expect(sceneOf(first).view.fight.winner).toBe(first.match.seat);
  const leaving = Promise.all(pages.map(({ match }) => match.leave()));
  await world.clock.advance(5000);
  await leaving;

  const { items } = await operator.call(getChampionshipStandings, {
    game: 'ranch',
    championshipId,
  });
  expect(items).toMatchObject([{ rank: 1, score: 1, userId: first.userId }]);
});
