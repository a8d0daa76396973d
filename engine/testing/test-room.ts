import { LIMITS } from '../contracts/limits.ts';
import type { GameAi } from '../game/ai.ts';
import { optionsOf, worldOf, type GameBuild } from '../game/build.ts';
import type { Game, Scene } from '../game/definition.ts';
import { lifeCycleOf, mayAsk, type SeatRequest } from '../game/life-cycle.ts';
import type { OptionValues } from '../game/options.ts';
import { schemasOf } from '../game/schemas.ts';
import { InlineTasks } from '../room/inline-tasks.ts';
import type { Input } from '../room/input.ts';
import { Match } from '../room/match.ts';
import { decode, encode } from '../schema/codec.ts';
import type { GridMap } from '../world/grid-map.ts';
import { packMap } from '../world/packed-map.ts';

export interface TestRoomSetup<Options> {
  /** Without it no task is answered, as if every slave had failed. */
  readonly ai?: GameAi;
  readonly options?: Partial<Options>;
  readonly map?: GridMap;
  /** 1 unless given. */
  readonly seed?: number;
  /** As when a room's creator asks for a manual start. */
  readonly isManual?: boolean;
}

/** A room with no sockets and no clock. Every task's answer is on time. */
export interface TestRoom<
  State = unknown,
  Options = OptionValues,
  World = unknown,
  View = unknown,
  Commands = Record<string, unknown>,
> {
  /** The live state. A test may change it, to set a scene. */
  readonly state: State;
  readonly world: World;
  readonly frame: number;
  readonly isStarted: boolean;
  readonly isEnded: boolean;
  /** The seat that has been held longest. */
  readonly owner: number | undefined;
  /** Why each refused command was refused, oldest first. */
  readonly refusals: readonly string[];
  /** Seats a player from the next frame on, and returns the seat. */
  join(): number;
  leave(seat: number): void;
  setConnected(seat: number, isConnected: boolean): void;
  /** Asks the life cycle to start or to stop. It hears of it on the next frame. */
  ask(seat: number, request: SeatRequest): void;
  /** The command applies on the next frame. */
  send<Name extends keyof Commands & string>(
    seat: number,
    name: Name,
    args: Commands[Name],
    timing?: { lateFrames: number },
  ): void;
  /** Runs frames, one unless given, and stops early if the match ends. */
  advance(frames?: number): void;
  /** What a seat would be sent now. It is a copy, made by way of the wire's codec. */
  scene(seat: number | 'spectator'): Scene<View, Options, World>;
}

export function createTestRoom<State, Options, World, View, Commands, Tasks, Briefing>(
  rules: Game<State, Options, World, View, Commands, Tasks, Briefing>,
  setup?: NoInfer<TestRoomSetup<Options>>,
): TestRoom<State, Options, World, View, Commands>;
export function createTestRoom(rules: Game, setup: TestRoomSetup<OptionValues> = {}): TestRoom {
  return new LocalRoom(rules, setup);
}

class LocalRoom implements TestRoom {
  readonly refusals: string[] = [];
  readonly #match: Match;
  readonly #tasks: InlineTasks | undefined;
  readonly #taken = new Set<number>();
  readonly #requests = new Map<number, SeatRequest>();
  readonly #isManual: boolean;
  #inputs: Input[] = [];

  constructor(rules: Game, setup: TestRoomSetup<OptionValues>) {
    const { ai, options = {}, map, seed = 1, isManual = false } = setup;
    this.#isManual = isManual;
    const maps = { test: map ? packMap(map) : '' };
    const build: GameBuild = { rules, ai, maps, defaultMap: 'test', codeHash: 'test' };
    const texts = Object.fromEntries(
      Object.entries(options).map(([name, value]) => [name, String(value)]),
    );
    this.#match = new Match({
      game: rules,
      options: optionsOf(rules, texts),
      world: worldOf(build, 'test'),
      seed,
    });
    this.#tasks = ai && new InlineTasks(build, { map: build.defaultMap, seed });
  }

  get state(): unknown {
    return this.#match.state;
  }

  get world(): unknown {
    return this.#match.world;
  }

  get frame(): number {
    return this.#match.frame;
  }

  get isStarted(): boolean {
    return this.#match.isStarted;
  }

  get owner(): number | undefined {
    return [...this.#taken][0];
  }

  get isEnded(): boolean {
    return this.#match.isEnded;
  }

  join(): number {
    const { max } = this.#match.game.players;
    let seat = 0;
    while (this.#taken.has(seat)) seat++;
    if (seat >= max) throw new RangeError(`All ${max} seats are taken.`);
    this.#taken.add(seat);
    const value = { seat, actorId: `test:${seat}`, nickname: `Player ${seat + 1}` };
    this.#inputs.push({ kind: 'join', value });
    return seat;
  }

  leave(seat: number): void {
    this.#taken.delete(seat);
    this.#requests.delete(seat);
    this.#inputs.push({ kind: 'leave', value: { seat } });
  }

  setConnected(seat: number, isConnected: boolean): void {
    this.#inputs.push({ kind: 'presence', value: { seat, isConnected } });
  }

  ask(seat: number, request: SeatRequest): void {
    const lifeCycle = lifeCycleOf(this.#match.game, this.#isManual);
    if (this.#taken.has(seat) && mayAsk(lifeCycle, seat === this.owner))
      this.#requests.set(seat, request);
    else this.refusals.push(`Seat ${seat} may not ask to ${request}.`);
  }

  send(seat: number, name: string, args: unknown, { lateFrames } = { lateFrames: 0 }): void {
    const command = schemasOf(this.#match.game).encodeCommand({ name, args });
    this.#inputs.push({ kind: 'player', value: { seat, lateFrames, command } });
  }

  advance(frames = 1): void {
    for (let frame = 0; frame < frames && !this.isEnded; frame++) {
      const value = { owner: this.owner, requests: this.#requests, isManual: this.#isManual };
      const { refusals } = this.#match.step([...this.#inputs, { kind: 'steer', value }]);
      this.#inputs = [];
      this.refusals.push(...refusals.values());
      const asks = this.#match.think();
      this.#tasks?.answer(asks);
    }
  }

  scene(whose: number | 'spectator'): Scene<unknown, OptionValues, unknown> {
    const seat = whose === 'spectator' ? LIMITS.seats : whose;
    const { game, options, world, frame } = this.#match;
    const schema = schemasOf(game).view;
    return {
      view: decode(schema, encode(schema, this.#match.viewOf(seat))),
      options,
      world,
      frame,
      seat,
    };
  }
}
