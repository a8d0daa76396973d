import { expect, test } from 'vitest';
import { chase } from '../bench/chase.ts';
import { World } from '../simulation/world.ts';
import { untilPlaying } from '../support/simulated.ts';

async function twoPlayers(policy: 'inline' | 'per-task') {
  const world = new World({ builds: [chase], policy });
  await world.createRoom('room', { endless: 'true' });
  const pages = [await world.openPage('room', 'asks'), await world.openPage('room', 'plays')];
  await untilPlaying(world, pages);
  const [asker, other] = pages.map(({ match }) => match);
  asker.askForInsight(true);
  await world.clock.advance(8000);
  return { world, asker, other };
}

test.each([
  { policy: 'inline', slave: 0 },
  { policy: 'per-task', slave: 1 },
] as const)('under $policy, plans are credited to $slave', async ({ policy, slave }) => {
  const { asker } = await twoPlayers(policy);
  const plans = [...(asker.insight?.plans ?? [])];
  expect(plans.map(([actor, plan]) => [actor, plan.slave])).toEqual(
    [0, 1, 2, 3].map((actor) => [actor, slave]),
  );
  expect(Math.sign(asker.insight?.fanOut ?? NaN)).toBe(slave);
});

test('only a player who asks pays for insight, and only until they stop', async () => {
  const { world, asker, other } = await twoPlayers('inline');
  const excess = () => asker.statistics.downBytes - other.statistics.downBytes;
  const whileOn = excess();
  asker.askForInsight(false);
  await world.clock.advance(8000);
  expect([asker.insight, other.insight]).toEqual([undefined, undefined]);
  expect(whileOn).toBeGreaterThan(300);
  expect(excess() - whileOn).toBeLessThan(whileOn / 3);
});
