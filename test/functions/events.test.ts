import { expect, it } from 'vitest';
import type { Game } from '../../engine/game/definition.ts';
import { checkpointSchema } from '../../engine/room/checkpoint.ts';
import { decode } from '../../engine/schema/codec.ts';
import { ledgerBuild } from '../simulation/ledger.ts';
import { World, type WorldSetup } from '../simulation/world.ts';
import { storedResults } from '../support/stored-results.ts';

/** A world whose game publishes an event on every frame. */
function chattyWorld(services?: WorldSetup['services']) {
  const build = ledgerBuild();
  const rules: Game = {
    ...build.rules,
    step(room) {
      room.publish('tick', { frame: room.frame });
      build.rules.step(room);
    },
  };
  return new World({ builds: [{ ...build, rules }], services });
}

async function play(world: World, roomId: string, frames: number) {
  await world.createRoom(roomId, { frames: `${frames}` });
  const { match } = await world.openPage(roomId, 'ann');
  await world.clock.advance(frames * 100 + 4000);
  expect(match.status).toMatchObject({ code: 'finished' });
}

it("publishes a join, the game's own event and a result, each with its id", async () => {
  const world = chattyWorld();
  await play(world, 'short', 1);
  const details = new Map(world.bus.events.map(({ type, detail }) => [type, JSON.parse(detail)]));
  const about = { game: 'ledger', roomId: 'short', map: '', options: { room: '0', frames: '1' } };
  expect(Object.fromEntries(details)).toEqual({
    joined: { ...about, id: 'short:1', number: 1, userId: 'ann', seat: 0 },
    gameEvent: { ...about, id: 'short:2', number: 2, name: 'tick', data: { frame: 1 } },
    result: { ...about, id: 'short:3', number: 3, userId: 'ann', score: 1000 },
  });
});

it('in an outage, scores and closes a room with a small checkpoint, and publishes later', async () => {
  const world = chattyWorld();
  world.bus.isDown = true;
  await play(world, 'dark', 80);
  const room = await world.store.rooms.get('dark');
  const saved = room?.checkpoint && decode(checkpointSchema, room.checkpoint);
  expect(room?.closedAtMs).toBeDefined();
  expect(saved?.match.effects.unwritten.length).toBeLessThan(25);
  expect(storedResults(world.table)).toHaveLength(1);
  expect(world.bus.events).toEqual([]);

  world.bus.isDown = false;
  await play(world, 'light', 1);
  const ids = new Set(world.bus.events.map(({ id }) => id).filter((id) => id.startsWith('dark')));
  expect(ids.size).toBe(82);
  expect(world.table.scan('parked-events')).toEqual([]);
});

it('neither publishes nor parks with the service off', async () => {
  const world = chattyWorld({ enabled: [] });
  await play(world, 'quiet', 5);
  expect([...world.bus.events, ...world.table.scan('parked-events')]).toEqual([]);
});
