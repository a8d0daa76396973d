import { LIMITS } from '../contracts/limits.ts';
import { seatCountOf, type Scene, type Seat } from '../game/definition.ts';
import { lifeCycleOf, mayAsk, type SeatRequest } from '../game/life-cycle.ts';
import type { OptionValues } from '../game/options.ts';
import { schemasOf } from '../game/schemas.ts';
import type { Input } from '../room/input.ts';
import type { Match } from '../room/match.ts';
import { decode, encode } from '../schema/codec.ts';
import type { Simulation } from './simulation.ts';
import type { TestRoom } from './test-room.ts';

/** Stands in for the lobby and the sockets: it turns calls into a simulation's inputs. */
export class LocalRoom implements TestRoom {
  readonly refusals: string[] = [];
  readonly #match: Match;
  readonly #simulation: Simulation;
  readonly #taken = new Set<number>();
  readonly #requests = new Map<number, SeatRequest>();
  readonly #isManual: boolean;
  readonly #inputs: Input[] = [];
  #filledSeats = 0;
  #botCount: number | undefined;

  constructor(simulation: Simulation, isManual = false) {
    this.#simulation = simulation;
    this.#match = simulation.match;
    this.#isManual = isManual;
  }

  get state(): unknown {
    return this.#match.state;
  }

  get world(): unknown {
    return this.#match.world;
  }

  get seats(): ReadonlyMap<number, Seat> {
    return this.#match.seats;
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

  fillWithBots(isFilled = true): void {
    this.#filledSeats = isFilled ? seatCountOf(this.#match.game, this.#match.options) : 0;
  }

  setBotCount(count: number): void {
    this.#botCount = count;
  }

  send(seat: number, name: string, args: unknown, { lateFrames } = { lateFrames: 0 }): void {
    const command = schemasOf(this.#match.game).encodeCommand({ name, args });
    this.#inputs.push({ kind: 'player', value: { seat, lateFrames, command } });
  }

  advance(frames = 1): void {
    for (let frame = 0; frame < frames && !this.isEnded; frame++) {
      const requests = new Map(this.#requests);
      const value = {
        owner: this.owner,
        requests,
        isManual: this.#isManual,
        filledSeats: this.#filledSeats,
        botCount: this.#botCount,
      };
      const inputs: Input[] = [...this.#inputs.splice(0), { kind: 'steer', value }];
      this.refusals.push(...this.#simulation.runFrame(inputs).values());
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
