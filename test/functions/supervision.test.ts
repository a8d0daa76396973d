import { expect, it } from 'vitest';
import {
  listAuditLog,
  listLivePlayers,
  listLiveRooms,
  listMasters,
  listUsage,
  removeAnyPlayer,
  stopAnyRoom,
} from '../../engine/contracts/api/supervision.ts';
import { DAY_MS } from '../../engine/contracts/calendar.ts';
import { operatorClient } from '../support/operator.ts';
import { codeOf, townWith } from './social/people.ts';

async function watched() {
  const town = townWith();
  const operator = await operatorClient(town.world, town.api);
  const seat = async (roomId: string) => (await town.enter(await town.person(), roomId)).page;
  return { ...town, operator, seat };
}

it('lists live rooms, masters and players, in pages', async () => {
  const { world, operator, seat } = await watched();
  const pages = [await seat('a'), await seat('a'), await seat('a'), await seat('a-b')];
  await world.clock.advance(1500);
  const first = await operator.call(listLiveRooms, { limit: 1 });
  expect(first.items).toMatchObject([
    { roomId: 'a', game: 'ledger', phase: 'running', masterId: 1, playerCount: 3, seatCount: 4 },
  ]);
  expect(first.items[0]?.frame).toBeGreaterThan(0);
  const second = await operator.call(listLiveRooms, { limit: 1, cursor: first.next });
  expect([second.items[0]?.roomId, second.next]).toEqual(['a-b', undefined]);
  expect((await operator.call(listMasters, {})).items).toEqual([
    { masterId: 1, roomCount: 2, roomLimit: 10 },
  ]);
  for (const limit of [1, 2, 3, 4]) {
    let page = await operator.call(listLivePlayers, { limit });
    const players = [...page.items];
    while (page.next !== undefined && players.length < 10) {
      page = await operator.call(listLivePlayers, { limit, cursor: page.next });
      players.push(...page.items);
    }
    expect(players).toMatchObject(
      pages.map(({ userId, roomId }) => ({ userId, roomId, isConnected: true })),
    );
  }
});

it('shows a room whose master has died', async () => {
  const { world, operator, seat } = await watched();
  (await seat('a')).close('vanish');
  for (const master of world.masters) master.kill();
  await world.clock.advance(5000);
  const [room] = (await operator.call(listLiveRooms, {})).items;
  expect([room?.phase, room?.masterId]).toEqual(['paused', undefined]);
  expect((await operator.call(listMasters, {})).items).toEqual([]);
});

it('removes a player, stops a room, and records both', async () => {
  const { world, operator, seat } = await watched();
  const [removed, other] = [await seat('a'), await seat('a')];
  const remove = () => operator.call(removeAnyPlayer, { roomId: 'a', userId: removed.userId });
  await remove();
  await world.clock.advance(1500);
  expect([removed.match.status, other.match.status]).toMatchObject([
    { code: 'removed' },
    { name: 'playing' },
  ]);
  await operator.call(stopAnyRoom, { roomId: 'a' });
  await world.clock.advance(3000);
  expect(other.match.status).toMatchObject({ code: 'stopped' });
  expect((await operator.call(listLiveRooms, {})).items).toEqual([]);
  expect((await operator.call(listAuditLog, {})).items.map(({ action }) => action)).toEqual([
    '/v1/operator/rooms/a/stop',
    `/v1/operator/rooms/a/players/${removed.userId}/remove`,
  ]);
  expect(await remove().catch(codeOf)).toBe('not-in-room');
  expect(await operator.call(stopAnyRoom, { roomId: 'b' }).catch(codeOf)).toBe('no-such-room');
});

it("counts a room once over a pause, and each player's own time", async () => {
  const { world, operator, seat, enter } = await watched();
  const [first, second] = [await seat('a'), await seat('a')];
  await world.clock.advance(10_000);
  first.close();
  await world.clock.advance(10_000);
  second.close();
  await world.clock.advance(4000);
  const { page } = await enter(second, 'a');
  await world.clock.advance(10_000);
  page.close();
  await world.clock.advance(4000);
  const [usage] = (await operator.call(listUsage, { limit: 1 })).items[0]?.games ?? [];
  expect(usage).toMatchObject({ game: 'ledger', roomsStarted: 1 });
  // The room lingers for 2 s after each visit. A visit is counted to about a second.
  expect(Math.abs((usage?.roomSeconds ?? 0) - 34)).toBeLessThanOrEqual(3);
  expect(Math.abs((usage?.playerSeconds ?? 0) - 40)).toBeLessThanOrEqual(3);
});

it('pages usage back over 400 days, empty ones included', async () => {
  const { world, operator } = await watched();
  const usage = { game: 'ledger', roomsStarted: 1, roomSeconds: 2, playerSeconds: 3 };
  await world.store.usage.add(usage, world.clock.now() - 370 * DAY_MS);
  let page = await operator.call(listUsage, { limit: 100 });
  const days = [...page.items];
  while (page.next !== undefined && days.length < 1000) {
    page = await operator.call(listUsage, { limit: 100, cursor: page.next });
    days.push(...page.items);
  }
  expect([days.length, days[0]?.day, days[370]?.games]).toEqual([400, '2027-01-15', [usage]]);
  expect(await operator.call(listUsage, { cursor: 'soon' }).catch(codeOf)).toBe('bad-request');
});
