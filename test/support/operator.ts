import type { World } from '../simulation/world.ts';
import type { apiOf } from './simulated-api.ts';

/** The real SDK, signed in as a new operator. */
export async function operatorClient(world: World, api: ReturnType<typeof apiOf>) {
  const { token, userId } = await world.store.users.createGuest(world.clock.now());
  await world.store.users.setOperator(userId, true);
  const client = api.client();
  client.token = token;
  return client;
}
