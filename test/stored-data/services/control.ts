import { measure } from '../../../functions/services/supervision/control.ts';
import type { World } from '../../simulation/world.ts';
import type { Openers } from '../openers.ts';

export async function write(world: World): Promise<void> {
  await world.createRoom('measured');
  const page = await world.openPage('measured', 'measured-player');
  await measure(world.instantPlatform(), 'measured');
  await world.clock.advance(4000);
  void page.match.leave();
  await world.clock.advance(3000);
}

export const OPENERS: Openers = [
  [/^telemetry#(.+) telemetry$/, ({ store, id }) => store.telemetry.of(id)],
];
