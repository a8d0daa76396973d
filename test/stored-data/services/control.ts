import { watch } from '../../../functions/services/supervision/control.ts';
import type { World } from '../../simulation/world.ts';
import type { Openers } from '../openers.ts';

export async function write(world: World): Promise<void> {
  await world.createRoom('watched');
  const page = await world.openPage('watched', 'watched-player');
  await watch(world.instantPlatform(), 'watched');
  await world.clock.advance(4000);
  void page.match.leave();
  await world.clock.advance(3000);
}

export const OPENERS: Openers = [
  [/^telemetry#(.+) telemetry$/, ({ store, id }) => store.telemetry.of(id)],
];
