import { defineGame, t } from 'ghostloop';
import { describe, expect, it } from 'vitest';
import { DAY_MS } from '../../engine/contracts/calendar.ts';
import type { Page, World } from '../simulation/world.ts';
import { isPlaying, openRoom, playFor, untilPlaying } from '../support/simulated.ts';
import { storedResults } from '../support/stored-results.ts';
import { rigWith } from './rig.ts';

let roomCount = 0;

async function start(world: World, userId: string, address = userId) {
  const roomId = `room-${++roomCount}`;
  await world.createRoom(roomId);
  const page = await world.openPage(roomId, userId, address);
  await world.clock.runUntil(() => ['playing', 'ended'].includes(page.match.status.name), 10_000);
  return page;
}

function fateOf({ match: { status } }: Page) {
  return status.name === 'ended' ? status.code : status.name;
}

async function leave(world: World, page: Page) {
  void page.match.leave();
  await world.clock.advance(3000);
}

describe('running rooms', () => {
  it('are three for a user, who may start another after leaving one', async () => {
    const { world } = rigWith();
    const first = await start(world, 'ann');
    const later = [];
    for (const user of ['ann', 'ann', 'ann', 'bob']) later.push(await start(world, user));
    expect(later.map(fateOf)).toEqual(['playing', 'playing', 'too-many-rooms', 'playing']);
    await leave(world, first);
    expect(fateOf(await start(world, 'ann'))).toBe('playing');
  });

  it.each([
    [10, 2],
    [14, 2],
    [15, 3],
  ])('at a concurrency of %i are %i of four seats', async (lambdaConcurrency, count) => {
    const { world } = rigWith({ lambdaConcurrency });
    for (let room = 0; room < count; room++)
      expect(fateOf(await start(world, `user${room}`))).toBe('playing');
    expect(fateOf(await start(world, 'late'))).toBe('at-capacity');
  });
});

describe('a daily budget', () => {
  it.each([
    ['minutesPerUser', ['ann', 'cafe'], ['bob', 'home'], 'You have played 1'],
    ['minutesPerAddress', ['bob', 'home'], ['ann', 'cafe'], 'on your network have played 1'],
    ['minutesInAll', ['bob', 'cafe'], ['cy', 'work'], 'All players together have played 1'],
  ] as const)('%s starts no room once spent, until the next day', async (name, ...cases) => {
    const [[userId, address], other, words] = cases;
    const { world } = rigWith({ limits: { [name]: 1 } });
    const first = await start(world, 'ann', 'home');
    await playFor(world, [first], 50_000);
    await leave(world, first);
    const second = await start(world, 'ann', 'home');
    expect(fateOf(second)).toBe('playing');
    await playFor(world, [second], 12_000);
    expect(fateOf(second)).toBe('playing');
    await leave(world, second);

    expect((await start(world, userId, address)).match.status).toMatchObject({
      code: 'out-of-minutes',
      message: expect.stringContaining(words),
    });
    const unrelated = await start(world, other[0], other[1]);
    expect(fateOf(unrelated)).toBe(name === 'minutesInAll' ? 'out-of-minutes' : 'playing');
    await leave(world, unrelated);
    await world.clock.advance(DAY_MS);
    expect(fateOf(await start(world, userId, address))).toBe('playing');
  });

  it('counts a room while it is still running', async () => {
    const { world } = rigWith({ limits: { minutesInAll: 1 } });
    const running = await start(world, 'ann');
    await world.clock.advance(62_000);
    expect([running, await start(world, 'bob')].map(fateOf)).toEqual(['playing', 'out-of-minutes']);
  });
});

it('a match is ended at its time limit, with its scores kept', async () => {
  const { world } = rigWith({ limits: { matchMinutes: 1 } });
  const page = await openRoom(world);
  const { sent } = await playFor(world, [page], 57_000);
  expect(fateOf(page)).toBe('playing');
  await world.clock.advance(4000);
  expect(fateOf(page)).toBe('too-long');
  expect(storedResults(world.table)).toMatchObject([{ score: 1000 + sent }]);
});

it('a room is paused a while after its last command, and can be resumed', async () => {
  const { world } = rigWith({ limits: { idleMinutes: 1 } });
  const page = await openRoom(world);
  await world.clock.advance(30_000);
  page.match.send('note', { page: 0, serial: 1 });
  await world.clock.advance(59_000);
  expect(fateOf(page)).toBe('playing');
  await world.clock.advance(3000);
  expect(fateOf(page)).toBe('idle');
  await world.clock.advance(30_000);
  expect(world.masters.size).toBe(0);

  const again = await world.openPage('room0', 'user0');
  await untilPlaying(world, [again]);
  await world.clock.advance(5000);
  expect([fateOf(again), again.match.statistics.handled]).toEqual(['playing', 1]);
});

it('a room may take 64 KB, and is ended beyond that with its scores kept', async () => {
  const rules = defineGame({
    id: 'hoard',
    players: { min: 1, max: 1 },
    frameRate: 10,
    state: t.struct({ hoard: t.bytes({ maxLength: 2 ** 20 }) }),
    setup: () => ({ hoard: new Uint8Array() }),
    commands: {
      fill: {
        from: 'player',
        args: t.int({ min: 0 }),
        execute: ({ state }, _by, length) => void (state.hoard = new Uint8Array(length)),
      },
    },
    step() {},
    score: ({ state }) => state.hoard.length,
  });
  const { world } = rigWith({ builds: [{ rules, maps: {}, defaultMap: '', codeHash: 'hoard' }] });
  const page = await start(world, 'ann');
  page.match.send('fill', 65_000);
  await world.clock.advance(3000);
  expect([isPlaying(page), page.match.statistics.unacknowledged]).toEqual([true, 0]);
  page.match.send('fill', 65_536);
  await world.clock.advance(3000);
  expect(fateOf(page)).toBe('game-error');
  expect(world.errors).toEqual([expect.stringContaining('raise limits.stateKilobytes')]);
  expect(storedResults(world.table)).toMatchObject([{ score: 65_000 }]);
});
