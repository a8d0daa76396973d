import type { SaveFormat } from '../../../engine/game/saves.ts';
import { addRelease } from '../../../engine/room/effects.ts';
import type { Loan } from '../../../engine/room/input.ts';
import type { Match } from '../../../engine/room/match.ts';
import type { Recall } from '../../store/mail/orders.ts';
import type { Hosting } from '../master/hosting.ts';
import type { Mailroom } from './mailroom.ts';
import { borrowSave } from './save-locks.ts';

/** How often a room asks for a save that another has. */
const RETRY_MS = 200;

/**
 * Fetches the saves of players who are about to join a room, and answers other rooms that want one.
 * An actor's save is in one hand at a time: on its way here, on loan, in the match, or owed back.
 */
export class SaveDesk {
  /** By actor, the saves that are locked and not in the match yet. */
  readonly loans = new Map<string, Loan>();
  readonly #hosting: Hosting;
  readonly #roomId: string;
  readonly #match: Match;
  readonly #mailroom: Mailroom;
  readonly #busy = new Set<string>();
  #borrowAtMs = 0;
  #answeredUntilMs = 0;

  constructor(hosting: Hosting, roomId: string, match: Match, mailroom: Mailroom) {
    this.#hosting = hosting;
    this.#roomId = roomId;
    this.#match = match;
    this.#mailroom = mailroom;
  }

  /** Call before each frame. Never rejects, and resolves once the calls that it began are back. */
  async attend(): Promise<void> {
    for (const actorId of this.loans.keys()) {
      const isSpent = this.#tokenInMatch(actorId) !== undefined;
      if (isSpent || this.#mailroom.seatOf(actorId) === undefined) this.loans.delete(actorId);
    }
    await Promise.all([...this.#answerRecalls(), ...this.#borrowForArrivals()]);
  }

  #borrowForArrivals(): Promise<void>[] {
    const format = this.#match.game.save?.format;
    const nowMs = this.#hosting.cloud.clock.now();
    if (format === undefined || nowMs < this.#borrowAtMs) return [];
    const arrivals = this.#mailroom.playable.filter(
      (actorId) => this.#isSettled(actorId) && this.#tokenOf(actorId) === undefined,
    );
    if (arrivals.length > 0) this.#borrowAtMs = nowMs + RETRY_MS;
    return arrivals.map((actorId) =>
      this.#work(actorId, 'fetch a save', this.#borrow(format, actorId)),
    );
  }

  async #borrow(format: SaveFormat<unknown>, actorId: string): Promise<void> {
    const { cloud, metrics, releases } = this.#hosting;
    const room = { id: this.#roomId, game: this.#match.game.id };
    const { loan, fault } = await borrowSave(cloud, room, format, actorId);
    if (loan !== undefined) this.loans.set(actorId, loan);
    // An outdated master's successor may know the save's version.
    if (fault === undefined || releases.isOutdated) return;
    const message = `A save of "${room.game}" could not be opened, and was left as it is.`;
    cloud.log.error(message, { actorId, cause: fault });
    metrics.count('GameErrors', 1);
    await this.#mailroom.oust(actorId, 'bad-save', fault);
  }

  /** One that cannot be answered yet, or is passed over, comes again. */
  #answerRecalls(): Promise<void>[] {
    const recalls = this.#mailroom.recalls.filter(
      ({ actorId, recalledAtMs }) =>
        recalledAtMs > this.#answeredUntilMs && this.#isSettled(actorId),
    );
    return recalls.map((recall) => {
      this.#answeredUntilMs = Math.max(this.#answeredUntilMs, recall.recalledAtMs);
      return this.#work(recall.actorId, 'give a save back', this.#answer(recall));
    });
  }

  async #answer(recall: Recall): Promise<void> {
    const token = this.#tokenOf(recall.actorId);
    // A lock with nobody behind it. It goes as an effect, which a deposed master cannot get written.
    if (token === undefined) addRelease(this.#match.effects, recall);
    // Leaving the match releases the save.
    if (token === recall.token) await this.#mailroom.oust(recall.actorId, 'playing-elsewhere');
    await this.#hosting.cloud.store.orders.dropRecall(this.#roomId, recall);
  }

  async #work(actorId: string, what: string, work: Promise<void>): Promise<void> {
    this.#busy.add(actorId);
    await this.#hosting.background.attempt(what, work);
    this.#busy.delete(actorId);
  }

  #isSettled(actorId: string): boolean {
    const isOwed = this.#match.effects.unwritten.some(
      ({ kind, value }) => kind === 'release' && value.actorId === actorId,
    );
    return !isOwed && !this.#busy.has(actorId);
  }

  #tokenOf(actorId: string): number | undefined {
    return this.#tokenInMatch(actorId) ?? this.loans.get(actorId)?.token;
  }

  #tokenInMatch(actorId: string): number | undefined {
    return [...this.#match.players.values()].find((seat) => seat.actorId === actorId)?.token;
  }
}
