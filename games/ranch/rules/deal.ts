import type { Schema } from 'ghostloop';
import type { Holdings } from './goods.ts';
import { visitOf, type PlayerCommand, type RanchRoom } from './state.ts';

interface Deal<Args> {
  readonly args: Schema<Args>;
  /** For one that binds a farmer, moves a pipling or shows a secret. */
  readonly durable?: boolean;
  refusal(room: RanchRoom, own: Holdings, args: Args): string | undefined;
  act(room: RanchRoom, own: Holdings, args: Args): void;
}

export function holdingsOf(room: RanchRoom, seat: number): Holdings {
  return { farm: visitOf(room, seat).farm, seat, fight: room.state.fight };
}

/** A command of the market. */
export function deal<Args>(rules: Deal<Args>): PlayerCommand<Args> {
  return {
    from: 'player',
    args: rules.args,
    durable: rules.durable,
    isValid(room, by, args) {
      if (room.options.place !== 'market') return 'Do that at the market.';
      return rules.refusal(room, holdingsOf(room, by.seat), args) ?? true;
    },
    execute: (room, by, args) => rules.act(room, holdingsOf(room, by.seat), args),
  };
}
