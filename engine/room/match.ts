import type { Command, Game, Room, Sender } from '../game/definition.ts';
import type { OptionValues } from '../game/options.ts';
import { Random } from '../game/random.ts';
import { schemasOf } from '../game/schemas.ts';
import { CodecError } from '../schema/codec-error.ts';
import { decode, encode } from '../schema/codec.ts';
import { addResult, type Effects, type MatchSeat, type SavedMatch } from './checkpoint.ts';
import { PendingTasks, type Ask } from './pending-tasks.ts';

const NO_SEAT = -1;

export interface MatchSetup {
  readonly game: Game;
  readonly options: OptionValues;
  readonly world: unknown;
  readonly seed: number;
}

/** Everything that can change a match, beside tasks' answers. */
export type Input =
  | { kind: 'join'; seat: number; actorId: string; nickname: string }
  | { kind: 'leave'; seat: number }
  | { kind: 'presence'; seat: number; isConnected: boolean }
  | { kind: 'system'; command: Uint8Array }
  | { kind: 'player'; seat: number; number: number; lateFrames: number; command: Uint8Array };

export interface StepReport {
  readonly refusals: { seat: number; number: number; reason: string }[];
  readonly lateTasks: number;
}

/**
 * The deterministic core of a room. It knows no clock and no network: the setup, the inputs and
 * the frames on which answers arrived decide everything.
 */
export class Match implements Room<unknown, OptionValues, unknown> {
  readonly game: Game;
  readonly options: OptionValues;
  readonly world: unknown;
  readonly state: unknown;
  readonly random: Random;
  readonly seats: Map<number, MatchSeat>;
  readonly tasks: PendingTasks;
  readonly effects: Effects;
  frame: number;
  isEnded: boolean;
  #isStarted: boolean;

  constructor({ game, options, world, seed }: MatchSetup, saved?: SavedMatch) {
    this.game = game;
    this.options = options;
    this.world = world;
    this.random = new Random(seed, saved?.draws);
    this.state = saved
      ? decode(game.state, saved.state)
      : game.setup({ options, world, random: this.random });
    this.seats = saved?.seats ?? new Map();
    this.tasks = new PendingTasks(game, saved?.asks);
    this.frame = saved?.frame ?? 0;
    this.isEnded = saved?.isEnded ?? false;
    this.effects = saved?.effects ?? { count: 0, unwritten: [] };
    this.#isStarted = saved?.isStarted ?? false;
  }

  /** One frame: the inputs in their order, then the answers that are due, then the rules. */
  step(inputs: readonly Input[]): StepReport {
    this.frame++;
    const refusals: StepReport['refusals'] = [];
    for (const input of inputs) {
      const reason = this.#apply(input);
      if (reason === undefined || input.kind !== 'player') continue;
      refusals.push({ seat: input.seat, number: input.number, reason });
    }
    const { answers, lateCount } = this.tasks.takeDue(this.frame);
    for (const { answer, lateFrames } of answers) {
      for (const command of schemasOf(this.game).decodeAnswer(answer)) {
        this.#run(command, 'task', { seat: NO_SEAT, lateFrames });
      }
    }
    this.#isStarted ||= this.seats.size >= this.game.players.min;
    if (this.#isStarted && this.seats.size === 0) this.end();
    else if (this.#isStarted) this.game.step(this);
    return { refusals, lateTasks: lateCount };
  }

  think(): Ask[] {
    return this.#isStarted && !this.isEnded ? this.tasks.ask(this) : [];
  }

  /** May share parts with the state: encode or clone it before the next step. */
  viewOf(seat: number): unknown {
    return this.game.view ? this.game.view.of(this, seat) : this.state;
  }

  end(): void {
    this.isEnded = true;
  }

  /** Shares parts with the match: encode it before the next step. */
  save(): SavedMatch {
    for (const [seat, holder] of this.seats) holder.score = this.#scoreOf(seat);
    return {
      frame: this.frame,
      draws: this.random.draws,
      isStarted: this.#isStarted,
      isEnded: this.isEnded,
      seats: this.seats,
      asks: this.tasks.asks,
      effects: this.effects,
      state: encode(this.game.state, this.state),
    };
  }

  /** Returns the reason if the input is refused. */
  #apply(input: Input): string | undefined {
    if (input.kind === 'system') {
      return this.#receive(input.command, 'system', { seat: NO_SEAT, lateFrames: 0 });
    }
    if (input.kind === 'join') {
      const { seat, actorId, nickname } = input;
      this.seats.set(seat, {
        actorId,
        nickname,
        isConnected: true,
        commandsHandled: 0,
        score: undefined,
      });
      this.game.join?.(this, seat);
      return undefined;
    }
    const seat = this.seats.get(input.seat);
    if (seat === undefined) return `Nobody sits in seat ${input.seat}.`;
    if (input.kind === 'presence') seat.isConnected = input.isConnected;
    if (input.kind === 'leave') this.#leave(input.seat, seat);
    if (input.kind !== 'player') return undefined;
    seat.commandsHandled++;
    return this.#receive(input.command, 'player', {
      seat: input.seat,
      lateFrames: input.lateFrames,
    });
  }

  #scoreOf(seat: number): number | undefined {
    return this.game.score?.(this, seat);
  }

  #leave(seat: number, { actorId }: MatchSeat): void {
    addResult(this.effects, actorId, this.#scoreOf(seat));
    this.game.leave?.(this, seat);
    this.seats.delete(seat);
  }

  #receive(bytes: Uint8Array, origin: 'player' | 'system', by: Sender): string | undefined {
    let command: Command;
    try {
      command = schemasOf(this.game).decodeCommand(bytes);
    } catch (error) {
      if (!(error instanceof CodecError)) throw error;
      return `This is not a command of "${this.game.id}": ${error.message}.`;
    }
    return this.#run(command, origin, by);
  }

  #run({ name, args }: Command, origin: string, by: Sender): string | undefined {
    const definition = this.game.commands[name];
    if (definition?.from !== origin) return `A ${origin} may not send "${name}".`;
    const verdict = definition.isValid ? definition.isValid(this, by, args) : true;
    if (verdict !== true) return verdict || `"${name}" is not allowed now.`;
    definition.execute(this, by, args);
    return undefined;
  }
}
