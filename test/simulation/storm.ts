import type { Page, World } from './world.ts';

/** Sets the chance of each fault, and returns the disasters that can strike the platform. */
export function brewStorm(world: World, killAll: () => void) {
  const { random, weather } = world;
  const upTo = (most: number) => (random.below(3) === 0 ? 0 : random.fraction() * most);
  weather.rates = {
    drop: upTo(0.08),
    unknown: upTo(0.08),
    duplicate: upTo(0.3),
    stall: upTo(0.03),
    tardy: upTo(0.3),
  };
  return [
    killAll,
    () => world.masters.forEach(({ process }) => process.freeze(weather.upTo(5000))),
    () =>
      weather.stallService(
        random.pick(['table', 'table', 'gateway', 'lambda', 'bus']),
        1000 + upTo(3000),
      ),
  ];
}

/** What can befall a page: a reload, a second tab, a lost network, a hidden tab, a change of heart. */
export function mishapsOf({ weather, clock }: World, page: Page | undefined, open: () => void) {
  const reopen = (withinMs: number) => clock.after(weather.upTo(withinMs), open);
  return [
    () => (page?.close(), reopen(300)),
    () => (page?.close('vanish'), reopen(4000)),
    () => (page?.close(), reopen(4000)),
    () => reopen(0),
    () => page?.sockets.at(-1)?.cut(),
    () => page?.sockets.at(-1)?.hangUp(),
    () => page?.process.freeze(weather.upTo(6000)),
    () => (page?.match.suspend(), clock.after(weather.upTo(4000), () => page?.match.resume())),
    () => void page?.match.leave().then(() => reopen(2000)),
  ];
}

/** A start that is a minute late, and a handshake that has to time out, fit in this. */
export const RECOVERY_MS = 90_000;

/** Both of Lambda's retries of a crashed master fit in this. */
export const REST_MS = 300_000;

/** Every open page has either ended, or gets views and has all of its commands acknowledged. */
export async function recovers({ clock }: World, pages: () => readonly Page[]) {
  const isWell = ({ match, process }: Page) =>
    !process.isAlive ||
    match.status.name === 'ended' ||
    (match.status.name === 'playing' && match.statistics.unacknowledged === 0);
  await clock.advance(1000);
  return clock.runUntil(() => pages().every(isWell), RECOVERY_MS);
}

/** The last players go, in one way or another. */
export function depart({ random }: World, pages: readonly Page[]) {
  for (const page of pages.filter(({ process }) => process.isAlive)) {
    random.pick([() => void page.match.leave(), () => page.close(), () => page.close('vanish')])();
  }
}
