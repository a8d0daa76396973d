import { readFileSync } from 'node:fs';
import {
  ApiClient,
  askToStart,
  askToStop,
  connect,
  describeRoom,
  issueRoomCode,
  watch,
} from 'ghostloop/client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { unpackMap } from '../../engine/world/packed-map.ts';
import chase from '../../games/chase/rules.ts';
import { configFile, scratchProject } from '../infra/scratch.ts';
import ai from '../projects/tag/game/ai.ts';
import tag from '../projects/tag/game/rules.ts';
import { TAG } from '../support/paths.ts';
import { startPlatform, type TestPlatform } from '../support/platform.ts';

/** The game of tag, with an edit to its rules. */
function tagWith(from: string, to: string) {
  const files = ['rules', 'ai', 'draw'].map((name) => [
    `game/${name}.ts`,
    readFileSync(`${TAG}/game/${name}.ts`, 'utf8').replace(from, to),
  ]);
  return scratchProject({ ...configFile({ games: ['game'] }), ...Object.fromEntries(files) });
}

describe('connect, to the game of tag,', () => {
  let platform: TestPlatform;
  let url: string;
  beforeAll(async () => {
    platform = await startPlatform({ directory: TAG });
    url = platform.emulator.url;
  });
  afterAll(() => platform.stop());

  it('puts two guests in one room, by any address of the site, ready to play', async () => {
    const first = await connect(`${url}/#/play/tag?tags=3`, tag, { options: { tags: 999 } });
    const second = await connect(new URL(`${url}/index.html`), tag, { options: { tags: 999 } });
    expect([second.roomId, second.seat, second.options]).toEqual([first.roomId, 1, { tags: 999 }]);
    expect([second.status, second.send('walk', { x: 1, y: 0 })]).toEqual([{ name: 'playing' }, 1]);
    await Promise.all([first.leave(), second.leave()]);
  });

  it('makes a room that others join by code and watch by id, and its replay is watched', async () => {
    const api = await ApiClient.open(url);
    const owner = await connect(api, tag, { create: { isManual: true }, options: { tags: 900 } });
    const { roomId } = owner;
    const { code } = await api.call(issueRoomCode, { roomId });
    const friend = await connect(url, tag, { code: code.toLowerCase() });
    const watcher = await connect(url, tag, { roomId, spectate: true });
    expect([owner, friend, watcher]).toMatchObject([
      { seat: 0, isStarted: false },
      { roomId, seat: 1, options: { tags: 900 } },
      { roomId, isSpectator: true },
    ]);
    expect(await api.call(describeRoom, { roomId })).toMatchObject({ spectatorCount: 1 });

    await api.call(askToStart, { roomId });
    await expect.poll(() => owner.isStarted).toBe(true);
    await api.call(askToStop, { roomId });
    await expect.poll(() => owner.status.name).toBe('ended');
    const open = () => watch(url, tag, { roomId, ai, seat: 1 });
    const playback = await vi.waitFor(open, { timeout: 30_000, interval: 300 });
    playback.seek(Infinity);
    await expect.poll(() => playback.moment()?.view).toEqual(friend.moment()?.view);
    expect([playback.seat, playback.status]).toEqual([1, { name: 'playing' }]);
  });

  it('goes on in its seat after a deploy of other code, and ends at one of another wire', async () => {
    const match = await connect(url, tag);
    const statuses: string[] = [];
    match.on('status', ({ name }) => statuses.push(name));
    const refusals = new Set<string | undefined>();
    let [sent, settled] = [0, 0];
    match.on('settled', ({ refusal }) => (refusals.add(refusal), settled++));
    const walking = setInterval(() => (sent = match.send('walk', { x: 0, y: -1 }) ?? sent), 150);
    onTestFinished(() => clearInterval(walking));

    await platform.redeploy({ directory: tagWith('off the field', 'out of bounds') });
    await expect.poll(() => refusals).toContain('That is out of bounds.');
    clearInterval(walking);
    await expect.poll(() => [settled, match.statistics.handled]).toEqual([sent, sent]);
    expect(statuses).toContain('reconnecting');
    expect(statuses).not.toContain('ended');

    await platform.redeploy({ directory: tagWith('frameRate: 20', 'frameRate: 10') });
    await expect
      .poll(() => match.status)
      .toMatchObject({ code: 'other-rules', message: expect.stringContaining('in: frameRate.') });
  }, 150_000);
});

it("connect builds the chase's world from the room's map", async () => {
  const platform = await startPlatform();
  onTestFinished(() => platform.stop());
  const { emulator, game } = platform;
  const [small, large] = await Promise.all([
    connect(emulator.url, chase),
    connect(emulator.url, chase, { options: { map: 'labyrinth', ghosts: 8 } }),
  ]);
  const worldOn = (map: string) => chase.world?.(unpackMap(game.maps[map] ?? ''));
  expect([small.world, large.world]).toEqual([worldOn('default'), worldOn('labyrinth')]);
  expect([large.world.floor.width, large.moment()?.view.ghosts.size]).toEqual([45, 8]);
  await Promise.all([small.leave(), large.leave()]);
});
