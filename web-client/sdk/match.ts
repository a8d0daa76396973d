import { isSpectator } from '../../engine/contracts/limits.ts';
import type { Insight } from '../../engine/protocol/insight.ts';
import type { News } from '../../engine/protocol/news.ts';
import type { Game, Scene } from '../../engine/game/definition.ts';
import type { OptionValues } from '../../engine/game/options.ts';
import { schemasOf } from '../../engine/game/schemas.ts';
import type { Update } from '../../engine/protocol/view-message.ts';
import type { DialerSetup } from './dialer.ts';
import { Link, type Status } from './link.ts';
import { MatchEmitter } from './match-emitter.ts';
import { Predictor, type Moment } from './predictor.ts';

/** When views stop, the scene runs on for this long beyond what was expected, and then stands. */
const COAST_MS = 400;

/** What became of a command. */
export interface Settlement {
  /** As `send` returned it. */
  readonly number: number;
  /** The command's name. */
  readonly name: string;
  /** Why the room refused it; `undefined` if it was applied. */
  readonly refusal: string | undefined;
  /** From sending it to seeing it in a view. */
  readonly responseMs: number;
}

/** What `match.on` tells of, by name. */
export interface MatchEvents<View> {
  /** The status has changed. */
  status: Status;
  /** A view from the master, as it was sent. Do not change it. */
  view: {
    /** What this seat may see. */
    readonly view: View;
    /** The frame that it shows. */
    readonly frame: number;
    /** Rises when the room changes master. */
    readonly epoch: number;
    /** The next view is promised within this many frames. */
    readonly nextWithinFrames: number;
  };
  /** The room has applied or refused one of this player's commands. */
  settled: Settlement;
  /** From a service, such as a line of chat. */
  news: News;
}

/** A match's traffic so far. */
export interface MatchStatistics {
  /** Text sent on the wire. */
  readonly upBytes: number;
  /** Text received. */
  readonly downBytes: number;
  /** Messages received. */
  readonly downMessages: number;
  /** Commands that a crash could still take back, or that have not arrived. */
  readonly unacknowledged: number;
  /** How many commands the room has executed or refused for this seat, by its own count. */
  readonly handled: number;
  /** From giving a command to hearing of it, for nine in ten of the recent ones. */
  readonly roundTripMs: number;
}

/** A player's side of a room. It reconnects by itself, and loses and doubles no command. */
export interface Match<
  View = unknown,
  Options = OptionValues,
  World = unknown,
  Commands = Record<string, unknown>,
> {
  /** Others can join the room by it. */
  readonly roomId: string;
  /** The player's number in the room, as the rules know it. */
  readonly seat: number;
  /** The room's options, defaults included. */
  readonly options: Options;
  /** What the game's `world` made of the room's map. */
  readonly world: World;
  /** How the link to the room stands now. */
  readonly status: Status;
  /** False until the first view, and while the life cycle has the match wait. */
  readonly isStarted: boolean;
  /** A spectator's `seat` is none of the room's, and `send` takes nothing from them. */
  readonly isSpectator: boolean;
  /** It runs on this device: nobody can join it, and its score is not ranked. */
  readonly isOffline: boolean;
  /** The traffic so far. */
  readonly statistics: MatchStatistics;
  /** How the cloud is doing the room's work, from the first view after `askForInsight(true)`. */
  readonly insight: Insight | undefined;
  /** While it is on, views are larger. */
  askForInsight(isWanted: boolean): void;
  /** Returns the command's number, or `undefined` if no match is under way to take it. */
  send<Name extends keyof Commands & string>(name: Name, args: Commands[Name]): number | undefined;
  /** What to draw now, the player's own commands included. `undefined` until the first view. */
  moment(): Moment<View, Options, World> | undefined;
  /** Returns a function that stops listening. */
  on<Name extends keyof MatchEvents<View>>(
    name: Name,
    listener: (event: MatchEvents<View>[Name]) => void,
  ): () => void;
  /** Gives up the seat. Resolves when the match has ended for this player. */
  leave(): Promise<void>;
  /** Closes the socket and keeps the seat, as for a page that is hidden. */
  suspend(): void;
  /** Returns to the seat after `suspend`. */
  resume(): void;
  /** Opens a new socket now, as when the network has changed. A suspended match stays so. */
  reconnect(): void;
}

export type Seating = Omit<Scene<unknown, OptionValues, unknown>, 'view' | 'frame'> & {
  readonly roomId: string;
  readonly isOffline?: boolean;
};

type Events = MatchEvents<unknown>;

export class RemoteMatch implements Match {
  readonly roomId: string;
  readonly seat: number;
  readonly options: OptionValues;
  readonly world: unknown;
  readonly isOffline: boolean;
  readonly #game: Game;
  readonly #setup: DialerSetup;
  readonly #link: Link;
  readonly #events = new MatchEmitter();
  #update: Update | undefined;
  #predictor: Predictor | undefined;

  constructor(game: Game, seating: Seating, setup: DialerSetup) {
    const { roomId, seat, options, world, isOffline = false } = seating;
    this.isOffline = isOffline;
    this.roomId = roomId;
    this.seat = seat;
    this.options = options;
    this.world = world;
    this.#game = game;
    this.#setup = setup;
    this.#link = new Link(
      game,
      { ...setup, isSpectator: this.isSpectator },
      {
        updated: (update, epoch) => this.#take(update, epoch),
        statusChanged: (status) => this.#events.emit('status', status),
        heard: (news) => this.#events.emit('news', news),
      },
    );
  }

  get status(): Status {
    return this.#link.status;
  }

  get isStarted(): boolean {
    return this.#update?.isStarted ?? false;
  }

  get isSpectator(): boolean {
    return isSpectator(this.seat);
  }

  get statistics(): MatchStatistics {
    const { traffic, outbox, frameClock } = this.#link;
    const roundTripMs = (frameClock.leadFrames * 1000) / this.#game.frameRate;
    const handled = this.#update?.receipt.handled ?? 0;
    return { ...traffic, unacknowledged: outbox.unacknowledgedCount, handled, roundTripMs };
  }

  get insight(): Insight | undefined {
    return this.#link.wantsInsight ? this.#update?.insight : undefined;
  }

  askForInsight(isWanted: boolean): void {
    if (isWanted === this.#link.wantsInsight) return;
    this.#link.wantsInsight = isWanted;
    this.#link.announce();
  }

  send(name: string, args: unknown): number | undefined {
    if (this.isSpectator) return undefined;
    const command = { name, args };
    const bytes = schemasOf(this.#game).encodeCommand(command);
    const { outbox } = this.#link;
    if (this.#update === undefined || this.status.name === 'ended' || outbox.isFull)
      return undefined;
    const frame = Math.floor(this.#frameNow(this.#update)) + 1;
    const number = outbox.add({ command, bytes, frame, sentAtMs: this.#setup.clock.now() });
    this.#predictor = undefined;
    this.#link.announce();
    return number;
  }

  moment(): Moment<unknown, OptionValues, unknown> | undefined {
    if (this.#update === undefined) return undefined;
    const { seat, options, world } = this;
    const { view, frame } = this.#update;
    this.#predictor ??= new Predictor(
      this.#game,
      { seat, options, world, view, frame },
      this.#link.outbox.unapplied,
    );
    // The game does not step while it waits, so there is nothing to run forward.
    return this.#predictor.at(this.isStarted ? this.#frameNow(this.#update) : frame);
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    return this.#events.on(name, listener);
  }

  leave(): Promise<void> {
    return new Promise((resolve) => {
      if (this.status.name === 'ended') return resolve();
      this.on('status', ({ name }) => name === 'ended' && resolve());
      this.#link.leave();
    });
  }

  suspend(): void {
    this.#link.suspend();
  }

  resume(): void {
    this.#link.resume();
  }

  reconnect(): void {
    this.#link.reconnect();
  }

  #frameNow({ frame, nextWithinFrames }: Update): number {
    if (this.status.name === 'ended') return frame;
    const { frameClock } = this.#link;
    const coastFrames = (COAST_MS * this.#game.frameRate) / 1000;
    const latest = frame + nextWithinFrames + Math.ceil(frameClock.leadFrames + coastFrames);
    return Math.max(frame, Math.min(latest, frameClock.frameAt(this.#setup.clock.now())));
  }

  #take(update: Update, epoch: number): void {
    this.#update = update;
    this.#predictor = undefined;
    const { receipt, view, frame, nextWithinFrames } = update;
    for (const { number, command, sentAtMs } of this.#link.outbox.settle(receipt)) {
      const refusal = receipt.refusals.find((each) => each.number === number)?.reason;
      const responseMs = this.#setup.clock.now() - sentAtMs;
      this.#events.emit('settled', { number, name: command.name, refusal, responseMs });
    }
    this.#events.emit('view', { view, frame, epoch, nextWithinFrames });
  }
}
