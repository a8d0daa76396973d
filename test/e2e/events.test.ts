import { expect, it, onTestFinished } from 'vitest';
import { getLeaderboard } from '../../engine/contracts/api/scores.ts';
import { ApiClient } from '../../web-client/sdk/index.ts';
import { startPlatform } from '../support/platform.ts';

it('a match on the whole stack reaches the leaderboard and the bus', async () => {
  const platform = await startPlatform();
  onTestFinished(() => platform.stop());
  const api = new ApiClient(platform.addresses);
  const match = await platform.join({}, api);
  await match.leave();
  const types = () => platform.emulator.events().map((event) => event['detail-type']);
  await expect.poll(types).toEqual(expect.arrayContaining(['joined', 'result']));
  expect(platform.emulator.events()[0]).toMatchObject({
    bus: platform.emulator.outputs['EventBusName'],
    detail: { id: `${match.roomId}:1`, seat: 0 },
  });
  await expect
    .poll(() => api.call(getLeaderboard, { game: 'chase' }))
    .toMatchObject({ items: [{ rank: 1, isYou: true }] });
  expect(platform.problems.join()).not.toMatch(/not authorized|publish/);
});
