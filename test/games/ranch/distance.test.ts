import { Random } from 'ghostloop';
import { expect, it } from 'vitest';
import { createRoom } from '../../../engine/contracts/api/lobby.ts';
import { HURRY, Strollers } from '../../../games/ranch/draw/places/strollers.ts';
import { FRAME_MS, STRIDE } from '../../../games/ranch/rules/measures.ts';
import { stroll } from '../../../games/ranch/rules/script.ts';
import { networkOf } from '../../functions/lobby/network.ts';
import { rigWith } from '../../functions/rig.ts';
import { awsDelays } from '../../simulation/aws-delays.ts';
import { RANCH, sceneOf } from '../../support/ranch.ts';
import { untilPlaying } from '../../support/simulated.ts';

const ROUND_TRIP_MS = 1500;
const DRAWN_MS = 20;

async function twoFarmers(way: 'open' | 'refused') {
  const { world, api } = rigWith({ builds: [RANCH] });
  world.weather.model = { ...awsDelays(ROUND_TRIP_MS, 1), api: () => ROUND_TRIP_MS / 2 };
  const pages = [];
  let roomId: string | undefined;
  for (let seat = 0; seat < 2; seat++) {
    const { token, userId } = await world.store.users.createGuest(world.clock.now());
    const client = Object.assign(api.client(), { token });
    roomId ??= (await client.call(createRoom, { game: 'ranch', options: { place: 'market' } }))
      .roomId;
    pages.push(await world.openPage(roomId, userId, userId, networkOf(client, roomId, way)));
  }
  await untilPlaying(world, pages, 60_000);
  await world.clock.advance(8000);
  return { world, pages };
}

it.each([
  ['a socket', 'open'],
  ['HTTP', 'refused'],
] as const)('farmers walk smoothly at a 1.5 s round trip over %s', async (_, way) => {
  const { world, pages } = await twoFarmers(way);
  const screens = pages.map((page) => ({ page, strollers: new Strollers(), drawn: [] }));
  const random = new Random(5);
  const [walker] = pages;
  const tapped = [];
  const [foreseen, confirmed] = [new Set(), new Set()];
  const walkIn = (view) =>
    JSON.stringify(view.farmers.get(0).walk, ['from', 'to', 'frame', 'x', 'y']);
  walker.match.on(
    'view',
    ({ view }) => view.farmers.get(0).walk.frame > 0 && confirmed.add(walkIn(view)),
  );
  for (let timeMs = 0; timeMs < 70_000; timeMs += DRAWN_MS) {
    if (timeMs % 2500 === 0 && timeMs < 60_000) {
      tapped.push(stroll(random).args);
      walker.match.send('walk', tapped.at(-1));
      foreseen.add(walkIn(walker.match.moment().next));
    }
    await world.clock.advance(DRAWN_MS);
    for (const { page, strollers, drawn } of screens)
      drawn.push(strollers.advance(page.match.moment(), timeMs).get(0));
  }

  const [own, seen] = screens.map(({ drawn }) => drawn);
  const stepsOf = (drawn) =>
    drawn
      .slice(1)
      .map((place, index) => Math.hypot(place.x - drawn[index].x, place.y - drawn[index].y));
  const shareOf = (values, isIt) => values.filter(isIt).length / values.length;
  expect(Math.max(...stepsOf(own), ...stepsOf(seen))).toBeLessThan(
    (1.01 * HURRY * STRIDE * DRAWN_MS) / FRAME_MS,
  );
  // The master never puts a farmer elsewhere than their own phone had them.
  expect(confirmed.size).toBeGreaterThan(15);
  expect([...confirmed].filter((walk) => !foreseen.has(walk))).toEqual([]);
  const isUnderWay = (tap) =>
    stepsOf(own)
      .slice((tap * 2500) / DRAWN_MS)
      .slice(0, 6)
      .some((step) => step > 0);
  expect(shareOf([...tapped.keys()], isUnderWay)).toBe(1);
  expect(shareOf(stepsOf(seen), (step) => step > 0)).toBeGreaterThan(0.25);
  expect([own.at(-1), seen.at(-1)]).toMatchObject([tapped.at(-1), tapped.at(-1)]);
  expect(pages.map((page) => sceneOf(page)?.view.farmers.size)).toEqual([3, 3]);
});
