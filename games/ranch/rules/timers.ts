import { t, type Timer } from 'ghostloop';
import { piplingOf } from './farm.ts';
import { isSeed, sprout, wither, withersAtMs } from './life.ts';
import { count, visitOf, type RanchRoom } from './state.ts';
import { dropOffers } from './trades.ts';

interface TimedCommands {
  turnOfLife: { seat: number; pipling: number };
  lapse: { number: number };
}

export function* timersOf({ state }: RanchRoom): Iterable<Timer<TimedCommands>> {
  for (const [seat, { farm, offer }] of state.visits) {
    for (const pipling of farm.herd) {
      const atMs = pipling.sproutsAtMs ?? withersAtMs(pipling);
      yield { atMs, name: 'turnOfLife', args: { seat, pipling: pipling.id } };
    }
    if (offer) yield { atMs: offer.untilMs, name: 'lapse', args: { number: offer.number } };
  }
  const { fight } = state;
  if (fight) yield { atMs: fight.untilMs, name: 'lapse', args: { number: fight.number } };
}

/** A starved pipling turns into a seed, and a seed sprouts. */
export const turnOfLife = {
  from: 'system',
  args: t.struct({ seat: count, pipling: count }),
  execute(room: RanchRoom, _by: unknown, args: TimedCommands['turnOfLife']): void {
    const pipling = piplingOf(visitOf(room, args.seat).farm, args.pipling);
    if (pipling === undefined) return;
    if (isSeed(pipling)) sprout(pipling, room.timeMs);
    else wither(pipling, withersAtMs(pipling));
  },
} as const;

/** An offer or a fight has stood for its time. */
export const lapse = {
  from: 'system',
  args: t.struct({ number: count }),
  execute(room: RanchRoom, _by: unknown, { number }: TimedCommands['lapse']): void {
    dropOffers(room, (offer) => offer.number === number);
    if (room.state.fight?.number === number) room.state.fight = undefined;
  },
} as const;
