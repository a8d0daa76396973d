import { actorKeyOf } from '../../../functions/store/scores/entries.ts';
import type { World } from '../../simulation/world.ts';
import { HOARD } from '../game.ts';
import type { Openers } from '../openers.ts';

/** One save that lies in the table, and one that a sleeping room has and has been asked for. */
export async function write(world: World): Promise<void> {
  for (const userId of ['put-away', 'asleep']) {
    await world.createRoom(userId, {}, HOARD);
    const page = await world.openPage(userId, userId);
    await world.clock.advance(2000);
    page.match.send('add', 17);
    await world.clock.advance(2000);
    if (userId === 'asleep') page.close();
    else void page.match.leave();
    await world.clock.advance(2000);
  }
  const recall = { actorId: 'hoard:asleep', token: 1, recalledAtMs: world.clock.now() };
  await world.store.orders.recall('asleep', recall);
}

export const OPENERS: Openers = [
  [/^actor#(.+) save$/, ({ store, id }) => store.saves.get(actorKeyOf('hoard', id))],
  [/^mail#(.+) recall#/, ({ store, id }) => store.mailboxes.readMail(id)],
];
