import { defineAi, defineGame, option, saveFormat, t } from 'ghostloop';
import { createRoom } from '../../../engine/contracts/api/lobby.ts';
import type { GameBuild } from '../../../engine/game/build.ts';
import type { Game } from '../../../engine/game/definition.ts';
import type { Page, PageSetup, WorldSetup } from '../../simulation/world.ts';
import { untilPlaying } from '../../support/simulated.ts';
import { rigWith } from '../rig.ts';

const count = t.int({ min: 0 });

export const purseSchema = t.struct({ coins: count, paidAtMs: t.optional(count) });

/** A purse that earns coins, at once, after a wait, or by a task. */
export const purseRules = defineGame({
  id: 'purse',
  players: { min: 1, max: 2 },
  frameRate: 10,
  options: { sleeps: option.bool({ default: false }) },
  sleeps: (options) => options.sleeps,
  playsOverHttp: true,
  state: t.struct({ purses: t.map(purseSchema), miners: t.list(count) }),
  setup: () => ({ purses: new Map(), miners: [] }),
  save: {
    format: saveFormat(purseSchema),
    load: ({ state }, seat, saved) =>
      void state.purses.set(seat, saved ?? { coins: 0, paidAtMs: undefined }),
    of: ({ state }, seat) => state.purses.get(seat),
    unload: ({ state }, seat) => void state.purses.delete(seat),
  },
  commands: {
    earn: {
      from: 'player',
      args: count,
      execute: ({ state }, { seat }, coins) => void (state.purses.get(seat).coins += coins),
    },
    bank: {
      from: 'player',
      durable: true,
      args: count,
      execute: ({ state }, { seat }, coins) => void (state.purses.get(seat).coins += coins),
    },
    lend: {
      from: 'player',
      args: count,
      execute: ({ state, timeMs }, { seat }, forMs) =>
        void (state.purses.get(seat).paidAtMs = timeMs + forMs),
    },
    mine: {
      from: 'player',
      args: t.bool(),
      execute: ({ state }, { seat }) => void state.miners.push(seat),
    },
    fail: {
      from: 'player',
      args: t.bool(),
      execute({ state }, { seat }) {
        state.purses.get(seat).coins = 666;
        throw new Error('The purse tore.');
      },
    },
    repay: {
      from: 'system',
      args: count,
      execute: ({ state }, _by, seat) =>
        void state.purses.set(seat, {
          coins: state.purses.get(seat).coins + 100,
          paidAtMs: undefined,
        }),
    },
    strike: {
      from: 'task',
      args: count,
      execute({ state }, _by, seat) {
        state.purses.get(seat).coins += 7;
        state.miners = state.miners.filter((miner) => miner !== seat);
      },
    },
  },
  tasks: {
    dig: {
      input: count,
      due: ({ state }) => state.miners.map((seat) => ({ key: seat, input: seat })),
    },
  },
  timers: ({ state }) =>
    [...state.purses].flatMap(([seat, { paidAtMs }]) =>
      paidAtMs === undefined ? [] : [{ atMs: paidAtMs, name: 'repay' as const, args: seat }],
    ),
  step() {},
  score: ({ state }, seat) => state.purses.get(seat)?.coins,
});

export function purseBuild(changes: Partial<Game> = {}, codeHash = 'purse'): GameBuild {
  const ai = defineAi(purseRules, () => ({
    dig: { run: (seat) => [{ name: 'strike', args: seat }] },
  }));
  return { rules: { ...purseRules, ...changes }, ai, maps: {}, defaultMap: '', codeHash };
}

export const coinsOf = ({ match }: Page) => match.moment()?.view.purses.get(match.seat)?.coins;

export function purseRig(setup: Partial<WorldSetup> = {}) {
  const { world, api } = rigWith({ builds: [purseBuild()], ...setup });

  async function guest() {
    const { token, userId } = await world.store.users.createGuest(world.clock.now());
    const client = api.client();
    client.token = token;
    const create = async (sleeps: boolean) =>
      (await client.call(createRoom, { game: 'purse', options: { sleeps: `${sleeps}` } })).roomId;
    const enter = async (roomId: string, how?: PageSetup) => {
      const page = await world.openPage(roomId, userId, userId, how);
      await untilPlaying(world, [page], 30_000);
      return page;
    };
    const item = () => world.table.peek({ partition: `actor#purse:${userId}`, sort: 'save' });
    return {
      userId,
      client,
      create,
      enter,
      item,
      play: async (sleeps: boolean) => enter(await create(sleeps)),
    };
  }

  /** Until a checkpoint holds it. */
  async function act({ match }: Page, name: string, args: unknown) {
    match.send(name, args);
    await world.clock.runUntil(() => match.statistics.unacknowledged === 0, 10_000);
  }

  async function endingOf({ match }: Page, limitMs = 10_000) {
    await world.clock.runUntil(() => match.status.name === 'ended', limitMs);
    return match.status;
  }

  const roomItem = (roomId: string) =>
    world.table.peek({ partition: `room#${roomId}`, sort: 'room' });

  return { world, guest, act, endingOf, roomItem };
}
