import { Vec } from 'ghostloop';
import { mapFromText } from 'ghostloop/testing';
import { expect, test } from 'vitest';
import { TEMPERS } from '../../../games/arena/ai/personalities.ts';
import { TILE } from '../../../games/arena/rules/measures.ts';
import { PERSONALITIES, type Personality } from '../../../games/arena/rules/state.ts';
import { present } from '../chase/support.ts';
import {
  defaultMap,
  fighterOf,
  FIRST_BOT,
  hall,
  mapNamed,
  playScript,
  put,
  start,
} from './support.ts';

/** A player and a bot, with no pick-ups about. */
function face(kind: Personality, map = hall) {
  const room = start({ map, bots: 1, thinks: true });
  room.advance(2);
  room.state.pads = [];
  return { room, player: put(room, 0, 15, 10), bot: put(room, FIRST_BOT, 8, 10, { kind }) };
}

test.each(['brawler', 'sniper', 'dancer'] as const)(
  'a %s keeps its distance, fires only in range, and hits',
  (kind) => {
    const { room, player, bot } = face(kind);
    const { stance, firingRange } = TEMPERS[kind];
    const { nearest, farthest } = present(stance);
    const firedFrom = [0];
    for (let frame = 0; frame < 300; frame++) {
      room.advance();
      if (bot.isFiring) firedFrom.push(Vec.distance(bot, player));
    }
    expect(Math.max(...firedFrom)).toBeLessThan(firingRange + TILE / 2);
    expect(Vec.distance(bot, player)).toBeGreaterThan(nearest - TILE / 2);
    expect(Vec.distance(bot, player)).toBeLessThan(farthest + TILE / 2);
    expect(player.hitsTaken).toBeGreaterThan(1);
  },
);

test('a dancer circles, where a sniper stands', () => {
  const [dancer = 0, sniper] = (['dancer', 'sniper'] as const).map((kind) => {
    const { room, bot } = face(kind);
    room.advance(40);
    const rows = Array.from({ length: 60 }, () => (room.advance(), bot.y));
    return Math.max(...rows) - Math.min(...rows);
  });
  expect(dancer).toBeGreaterThan(TILE);
  expect(sniper).toBe(0);
});

test.each([
  ['scavenger', 25],
  ['brawler', 0],
] as const)('with a player and a gem in sight, a %s gains %i', (kind, points) => {
  const { room, bot } = face(kind);
  room.state.pads = [{ pickup: 'gem', waitFrames: 0 }];
  put(room, 0, 20, 20, { shieldFrames: 200 });
  put(room, FIRST_BOT, 24, 20);
  room.advance(50);
  expect(bot.score).toBe(points);
});

test('a bot prefers a player to a nearer bot, and otherwise fights its own kind', () => {
  const hitsWithPlayerAt = (column: number) => {
    const room = start({ bots: 2, thinks: true });
    room.advance(2);
    const player = put(room, 0, column, 10);
    const bots = [put(room, FIRST_BOT, 4, 9), put(room, FIRST_BOT + 1, 4, 11)];
    room.advance(60);
    return [player.hitsTaken > 0, bots.some(({ hitsTaken }) => hitsTaken > 0)];
  };
  expect(hitsWithPlayerAt(10)).toEqual([true, false]);
  expect(hitsWithPlayerAt(30)).toEqual([false, true]);
});

test('a bot goes to where it last saw its target, not to where that is now', () => {
  const { room, bot } = face('brawler');
  room.advance(4);
  put(room, 0, 1, 20);
  const gaps = Array.from({ length: 50 }, () => {
    room.advance();
    return Vec.distance(bot, { x: 15.5 * TILE, y: 10.5 * TILE });
  });
  expect(Math.min(...gaps)).toBeLessThan(TILE * 0.75);
  expect(bot.isFiring).toBe(false);
});

test.each(PERSONALITIES)('a %s finds its way through a maze one tile wide', (kind) => {
  const map = mapFromText([
    '###########',
    '# #   #  o#',
    '# # # # ###',
    '#   # #   #',
    '##### ### #',
    '# ###     #',
    '###########',
  ]);
  const room = start({ map, bots: 1, thinks: true });
  put(room, 0, 1, 5);
  const bot = put(room, FIRST_BOT, 1, 1, { kind });
  room.state.pads = [{ pickup: 'gem', waitFrames: 0 }];
  room.advance(260);
  expect(bot.score).toBe(25);
});

test.each(['default', 'citadel'])('on the %s map no bot is stuck or idle for long', (name) => {
  const room = start({ map: mapNamed(name), bots: 24, thinks: true });
  const visited = new Map([...room.state.fighters.keys()].map((seat) => [seat, new Set<string>()]));
  playScript(room, 400, () => {
    for (const [seat, { x, y }] of room.state.fighters)
      visited.get(seat)?.add(`${x >> 6},${y >> 6}`);
  });
  const idle = [...visited].filter(
    ([seat, { size }]) => size < 10 && fighterOf(room, seat).hitsLanded < 3,
  );
  expect(idle).toEqual([]);
});

test('even the script wins most rounds, though the bots hit it', () => {
  const players = [1, 2, 3, 4, 5].map((seed) => {
    const room = start({ map: defaultMap, bots: 24, thinks: true, seed });
    playScript(room, 1200);
    return fighterOf(room);
  });
  expect(players.filter(({ rank }) => rank === 1).length).toBeGreaterThan(2);
  expect(players.filter(({ hitsTaken }) => hitsTaken === 0)).toEqual([]);
});
