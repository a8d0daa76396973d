import type { Game, Room } from '../game/definition.ts';
import type { OptionValues } from '../game/options.ts';
import { Random } from '../game/random.ts';
import { decode, encode } from '../schema/codec.ts';
import { COUNT } from '../schema/count.ts';
import { t } from '../schema/t.ts';
import { seatsOf, type Seating } from './seating.ts';

const optionSchema = t.struct({
  name: t.string(),
  value: t.union({ number: t.float(), boolean: t.bool(), string: t.string() }),
});

const briefingSchema = t.struct({
  frame: COUNT,
  timeMs: COUNT,
  options: t.list(optionSchema),
  players: t.map(t.struct({ nickname: t.string(), isConnected: t.bool() })),
  bots: t.list(COUNT),
  state: t.bytes({ maxLength: 2 ** 20 }),
});

type AnyRoom = Room<unknown, OptionValues, unknown>;

/** All that a slave needs to build any bot's view. It travels once a batch. */
export function briefBots(game: Game, room: AnyRoom, { players, bots }: Seating): Uint8Array {
  return encode(briefingSchema, {
    frame: room.frame,
    timeMs: room.timeMs,
    options: Object.entries(room.options).map(([name, value]) => ({ name, value: tagged(value) })),
    players,
    bots: [...bots.keys()],
    state: encode(game.state, room.state),
  });
}

/** The room as it was when {@link briefBots} was called. It is only for making views. */
export function briefedRoom(game: Game, world: unknown, briefing: Uint8Array): AnyRoom {
  const { frame, timeMs, options, players, bots, state } = decode(briefingSchema, briefing);
  return {
    state: decode(game.state, state),
    options: Object.fromEntries(options.map(({ name, value }) => [name, value.value])),
    world,
    frame,
    timeMs,
    seats: seatsOf(game, players, bots),
    random: new Random(0),
    end() {},
    publish() {},
  };
}

function tagged(value: OptionValues[string]): ReturnType<typeof optionSchema.read>['value'] {
  if (typeof value === 'number') return { kind: 'number', value };
  return typeof value === 'boolean' ? { kind: 'boolean', value } : { kind: 'string', value };
}
