import { describe, expect, test } from 'vitest';
import { chase } from '../../bench/chase.ts';
import { awsDelays } from '../../simulation/aws-delays.ts';
import { World } from '../../simulation/world.ts';
import { playAtDistance } from './distant-match.ts';
import { DRAW_MS } from './distant-player.ts';
import type { Share } from './fairness.ts';
import { present } from './support.ts';

const rateOf = ({ good, all }: Share) => good / all;

describe('under the delays of --cloud aws --rtt 150', () => {
  test.each([
    { seed: 1, players: 1, seconds: 150, blunders: 0.2 },
    { seed: 2, players: 4, seconds: 60, blunders: 0.1 },
  ])('$players players see what the master judges', async (setup) => {
    const { promptTurns, keptTurns, trueGhosts, smoothMoves } = await playAtDistance(setup);
    expect(keptTurns.all).toBeGreaterThan(300);
    expect(rateOf(promptTurns)).toBe(1);
    expect(rateOf(keptTurns)).toBeGreaterThanOrEqual(0.99);
    expect(rateOf(trueGhosts)).toBeGreaterThanOrEqual(0.99);
    expect(rateOf(smoothMoves)).toBeGreaterThanOrEqual(0.9999);
  });

  test('a tab that comes back leaps to the present once, and then runs at the usual pace', async () => {
    const world = new World({ builds: [chase] });
    world.weather.model = awsDelays(150, 1);
    await world.createRoom('room', { endless: 'true' });
    const { match: other } = await world.openPage('room', 'other');
    const { match } = await world.openPage('room', 'hidden');
    const frameOf = (shown: typeof match) => {
      const { frame, fraction } = present(shown.moment());
      return frame + fraction;
    };
    await world.clock.advance(5000);
    match.suspend();
    await world.clock.advance(20_000);
    match.resume();
    const strides = [];
    for (let drawn = 0, at = frameOf(match); drawn < 180; drawn++, at = frameOf(match)) {
      await world.clock.advance(DRAW_MS);
      strides.push((frameOf(match) - at) / (DRAW_MS / 50));
    }
    expect(strides.filter((pace) => pace > 1.11)).toHaveLength(1);
    expect(Math.abs(frameOf(match) - frameOf(other))).toBeLessThan(3);
  });
});

test('the measure fails on a link that is slower than the fixed moves are long', async () => {
  const { trueGhosts } = await playAtDistance({ seed: 3, players: 1, seconds: 20, rttMs: 1500 });
  expect(rateOf(trueGhosts)).toBeLessThan(0.9);
});
