import { expect, it } from 'vitest';
import { createRoom } from '../../../engine/contracts/api/lobby.ts';
import * as rooms from '../../../engine/contracts/api/rooms.ts';
import { Replay } from '../../../engine/room/replay.ts';
import { fetchRecording } from '../../../web-client/sdk/api/fetch-recording.ts';
import { codeOf, lobbyRig } from './rig.ts';

it("an owner's bots start a match, yield to a friend, outlive a crash, keep no score and replay", async () => {
  const { world, build, guest, scoresOf } = lobbyRig({
    players: { min: 3, max: 3 },
    script: () => ({ name: 'note', args: { page: 0, serial: 0 } }),
  });
  const [owner, friend] = [await guest(), await guest()];
  const roomId = await owner.create();
  const page = await owner.enter(roomId);
  await world.clock.advance(1000);
  expect(page.match.isStarted).toBe(false);
  await owner.client.call(rooms.fillWithBots, { roomId });
  expect(await world.clock.runUntil(() => page.match.isStarted, 2000)).toBe(true);
  await world.clock.advance(2000);

  await friend.enter(roomId);
  expect(await codeOf(friend.client.call(rooms.fillWithBots, { roomId }))).toBe('owner-only');
  expect(await friend.client.call(rooms.describeRoom, { roomId })).toMatchObject({
    isFilled: true,
    mayFill: false,
  });
  await world.clock.advance(1500);
  for (const master of world.masters) master.kill();
  await world.clock.advance(6000);
  for (const { client } of [owner, friend]) await client.call(rooms.leaveRoom, { roomId });
  await world.clock.advance(3000);
  expect(scoresOf(roomId)).toHaveLength(2);

  const replay = new Replay(build, await fetchRecording(owner.client, roomId));
  const tables = new Set<string>();
  while (!replay.isOver) {
    replay.step();
    tables.add([...replay.match.seats.values()].map(({ isBot }) => (isBot ? 'b' : 'p')).join(''));
  }
  expect([...tables].filter((table) => table.startsWith('p')).slice(0, 3)).toEqual([
    'p',
    'pbb',
    'ppb',
  ]);
  expect(replay.isFaithful).toBe(true);
  expect(world.errors).toEqual([]);
});

it("a player's room has no more seats than the game gives it", async () => {
  const { build, guest } = lobbyRig({ players: { min: 1, max: 8, seats: () => 3 } });
  const { client } = await guest();
  const game = build.rules.id;
  const seatsOf = async (seats?: number) => {
    const { roomId } = await client.call(createRoom, { game, seats });
    return (await client.call(rooms.describeRoom, { roomId })).seatCount;
  };
  expect([await seatsOf(), await seatsOf(2)]).toEqual([3, 2]);
  expect(await codeOf(seatsOf(4))).toBe('bad-option');
});
