import { World } from '../simulation/world.ts';
import { apiOf } from '../support/simulated-api.ts';
import { nameOf, writeFixture } from './fixture.ts';
import { TALLY } from './game.ts';

// Plays until the table holds every kind of item, and saves it as a crash would leave it.
// For a new kind, add a step here that writes one, and a line to openers.ts that reads it.
const setup = { builds: [TALLY] };
const world = new World(setup);
const api = apiOf(world, setup);
const { token, userId } = await api.post('guests');

async function playThrough(route: string, amounts: number[]) {
  const { roomId } = await api.post(`games/tally/${route}`, { token });
  const page = await world.openPage(roomId, userId, 'home');
  await world.clock.advance(2000);
  for (const amount of amounts) {
    page.match.send('add', amount);
    await world.clock.advance(2000);
  }
  return page;
}

const finished = await playThrough('rooms', [5, 6]);
void finished.match.leave();
await world.clock.advance(3000);

const running = await playThrough('quick-play', [40, 2]);
const { ticket } = await api.post(`rooms/${running.roomId}/tickets`, { token });

if (world.errors.length > 0) throw new Error(world.errors.join('\n'));
const items = world.table.scan('').sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
writeFixture({
  savedAtMs: Math.ceil(world.clock.now()),
  secrets: { token, ticket },
  rooms: { running: running.roomId, finished: finished.roomId },
  items,
});
console.log(`Saved ${items.length} items in test/stored-data/fixture.json.`);
