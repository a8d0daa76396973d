import { createTestRoom } from 'ghostloop/testing';
import { describe, expect, it } from 'vitest';
import { joinRoom, quickPlay } from '../../../engine/contracts/api/lobby.ts';
import * as rooms from '../../../engine/contracts/api/rooms.ts';
import { automatic, manual, type LifeCycle } from '../../../engine/game/life-cycle.ts';
import { Replay } from '../../../engine/room/replay.ts';
import { stopRoom } from '../../../functions/services/lobby/room-control.ts';
import { fetchRecording } from '../../../web-client/sdk/api/fetch-recording.ts';
import { codeOf, ledgerWith, lobbyRig } from './rig.ts';

describe('a manual room', () => {
  it('waits for its owner, passes on, outlives a crash, ends, and replays', async () => {
    const { world, build, guest, endingOf, scoresOf } = lobbyRig({ lifeCycle: manual });
    const [owner, heir, late] = [await guest(), await guest(), await guest()];
    const roomId = await owner.create();
    await world.clock.advance(1);
    const heirPage = await heir.enter(roomId);
    await owner.enter(roomId);
    await world.clock.advance(1000);
    expect(heirPage.match.isStarted).toBe(false);
    expect(await codeOf(heir.client.call(rooms.askToStart, { roomId }))).toBe('owner-only');
    await owner.client.call(rooms.askToStart, { roomId });
    expect(await world.clock.runUntil(() => heirPage.match.isStarted, 2000)).toBe(true);

    await world.clock.advance(1500);
    await owner.client.call(rooms.leaveRoom, { roomId });
    // The newcomer takes the first seat, but not the room.
    expect((await late.enter(roomId)).match.seat).toBe(0);
    expect(await codeOf(late.client.call(rooms.askToStop, { roomId }))).toBe('owner-only');
    for (const master of world.masters) master.kill();
    await heir.client.call(rooms.askToStop, { roomId });
    expect(await endingOf(heirPage)).toBe('finished');
    expect(scoresOf(roomId)).toHaveLength(3);

    const replay = new Replay(build, await fetchRecording(heir.client, roomId));
    for (let frames = 0; frames < 5; frames++) replay.step();
    replay.returnTo(replay.bookmark());
    while (!replay.isOver) replay.step();
    expect([replay.isFaithful, replay.match.isEnded]).toEqual([true, true]);
    expect(world.errors).toEqual([]);
  });

  it('can be asked for in an automatic game, and its players play again together', async () => {
    const { world, guest, endingOf } = lobbyRig();
    const [owner, friend] = [await guest(), await guest()];
    const atOnce = await owner.enter(await owner.create());
    expect(atOnce.match.isStarted).toBe(true);
    expect(await codeOf(owner.client.call(rooms.askToStop, { roomId: atOnce.roomId }))).toBe(
      'automatic-room',
    );
    const roomId = await owner.create({ isManual: true });
    const page = await owner.enter(roomId);
    expect(page.match.isStarted).toBe(false);
    await friend.client.call(joinRoom, { roomId });
    await owner.client.call(rooms.askToStop, { roomId });
    expect(await endingOf(page)).toBe('finished');
    const [first, second] = await Promise.all(
      [owner, friend].map(({ client }) => client.call(rooms.playAgain, { roomId })),
    );
    expect(first?.roomId).toBe(second?.roomId);
    expect(await world.store.rooms.get(first?.roomId ?? '')).toMatchObject({
      kind: 'private',
      isManual: true,
      epoch: 0,
    });
  });
});

it("a game's own life cycle runs in the testing kit", () => {
  const allReady: LifeCycle = {
    ...automatic,
    askers: 'players',
    starts: ({ seats, requests }) =>
      seats.size > 0 && [...seats.keys()].every((seat) => requests.get(seat) === 'start'),
  };
  const room = createTestRoom(ledgerWith({ lifeCycle: allReady }).rules);
  const [first, second] = [room.join(), room.join()];
  room.ask(second, 'start');
  room.advance(3);
  expect(room.isStarted).toBe(false);
  room.leave(first);
  room.advance();
  expect([room.isStarted, room.owner]).toEqual([true, second]);
  room.leave(second);
  room.advance();
  expect(room.isEnded).toBe(true);
});

it('an owner removes a player for good, but not in quick play', async () => {
  const { guest, endingOf } = lobbyRig();
  const [owner, pest] = [await guest(), await guest()];
  const roomId = await owner.create();
  const page = await pest.enter(roomId);
  const remove = ({ client }: typeof owner, seat: number, id = roomId) =>
    codeOf(client.call(rooms.removeFromRoom, { roomId: id, seat }));
  expect(await remove(pest, 0)).toBe('owner-only');
  expect(await remove(owner, 3)).toBe('no-such-player');
  expect(await remove(owner, 1)).toBe('ok');
  expect(await endingOf(page)).toBe('removed');
  expect(await codeOf(pest.client.call(joinRoom, { roomId }))).toBe('removed');
  expect(await codeOf(pest.client.call(rooms.spectateRoom, { roomId }))).toBe('removed');
  const quick = await owner.client.call(quickPlay, { game: 'ledger' });
  await pest.client.call(quickPlay, { game: 'ledger' });
  expect(await remove(owner, 1, quick.roomId)).toBe('owner-only');
});

it.each([0, 1900, 2100, 2200, 2300, 2400, 2500, 6000])(
  'a room that is stopped %i ms after its player went closes and keeps the score',
  async (afterMs) => {
    const { world, guest, scoresOf } = lobbyRig();
    const player = await guest();
    const roomId = await player.create();
    (await player.enter(roomId)).close();
    await world.clock.advance(afterMs);
    await stopRoom(world.instantPlatform(), roomId);
    await world.clock.advance(7000);
    const room = await world.store.rooms.get(roomId);
    expect(room).toMatchObject({ outcome: 'stopped', closedAtMs: expect.any(Number) });
    expect(scoresOf(roomId)).toEqual([1000]);
    expect(world.masters.size).toBe(0);
  },
);

it('leaving a paused room wakes it to keep the score', async () => {
  const { world, guest, scoresOf } = lobbyRig();
  const player = await guest();
  const roomId = await player.create();
  (await player.enter(roomId)).close();
  await world.clock.advance(6000);
  await player.client.call(rooms.leaveRoom, { roomId });
  await world.clock.advance(3000);
  expect(scoresOf(roomId)).toEqual([1000]);
});
