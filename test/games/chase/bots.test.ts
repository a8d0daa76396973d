import { expect, it } from 'vitest';
import { runnerOf, start } from './support.ts';

it('bots gather light, and outlast a player who stands still, whose last life ends the match', () => {
  const room = start();
  room.fillWithBots();
  room.advance(6000);
  expect([room.isEnded, runnerOf(room).lives]).toEqual([true, 0]);
  const bots = [1, 2, 3].map((seat) => runnerOf(room, seat));
  expect(bots.some(({ lives }) => lives > 0)).toBe(true);
  for (const { score } of bots) expect(score).toBeGreaterThan(runnerOf(room).score + 100);
});
