import { expect, it } from 'vitest';
import { joinRoom } from '../../../engine/contracts/api/lobby.ts';
import { spectateRoom } from '../../../engine/contracts/api/rooms.ts';
import { LIMITS } from '../../../engine/contracts/limits.ts';
import { schemasOf } from '../../../engine/game/schemas.ts';
import { t } from '../../../engine/schema/t.ts';
import { textOf } from '../rig.ts';
import { codeOf, lobbyRig } from './rig.ts';

it('a spectator sees the match to its end, and is no part of it', async () => {
  const { world, build, guest, endingOf, scoresOf } = lobbyRig();
  const [player, watcher] = [await guest(), await guest()];
  const roomId = await player.create();
  const page = await player.enter(roomId);
  const watching = await watcher.enter(roomId, { isSpectator: true });
  const args = { page: 9, serial: 1 };
  expect(watching.match.send('note', args)).toBeUndefined();
  const bytes = schemasOf(build.rules).encodeCommand({ name: 'note', args });
  watching.sockets.at(-1)?.send(textOf({ number: 99, commands: [{ frameGap: 0, bytes }] }));
  page.match.send('note', { page: 0, serial: 1 });
  await world.clock.advance(2000);
  const view = watching.match.moment()?.view;
  expect(view).toMatchObject({ joins: 1 });
  expect(view).toHaveProperty('notes', new Map([[0, [1]]]));
  void page.match.leave();
  expect(await endingOf(watching)).toBe('finished');
  expect(scoresOf(roomId)).toEqual([1001]);
});

it('a spectator neither keeps a room running nor wakes it', async () => {
  const { world, guest, endingOf } = lobbyRig();
  const [player, watcher] = [await guest(), await guest()];
  const roomId = await player.create();
  const page = await player.enter(roomId);
  const watching = await watcher.enter(roomId, { isSpectator: true });
  page.close();
  expect(await endingOf(watching)).toBe('nobody-playing');
  expect([world.starts.length, world.masters.size]).toEqual([1, 0]);
});

it('spectators are bounded, take no seat, and can sit down', async () => {
  const { guest } = lobbyRig();
  const roomId = await (await guest()).create();
  const watchers = await Promise.all(Array.from({ length: LIMITS.spectators + 1 }, guest));
  const watch = ({ client }: (typeof watchers)[0]) => codeOf(client.call(spectateRoom, { roomId }));
  const codes = [];
  for (const watcher of watchers) codes.push(await watch(watcher));
  expect(codes).toEqual([...watchers.slice(1).map(() => 'ok'), 'room-full']);
  expect(await watchers[0]?.client.call(joinRoom, { roomId })).toMatchObject({ seat: 1 });
  expect(await watch(await guest())).toBe('ok');
});

it('a game with its own view shows spectators only what it names for them', async () => {
  const view = { schema: t.string(), of: () => 'a hand of cards' };
  const closed = lobbyRig({ view });
  const roomId = await (await closed.guest()).create();
  const { client } = await closed.guest();
  expect(await codeOf(client.call(spectateRoom, { roomId }))).toBe('no-spectators');

  const { guest } = lobbyRig({ view: { ...view, forSpectators: () => 'the table' } });
  const player = await guest();
  const page = await player.enter(await player.create());
  const watching = await (await guest()).enter(page.roomId, { isSpectator: true });
  expect(watching.match.moment()?.view).toBe('the table');
});
