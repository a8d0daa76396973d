import { isOverseer, isSpectator } from '../contracts/limits.ts';
import { allowsOverseers, allowsSpectators } from '../game/definition.ts';
import { schemasOf } from '../game/schemas.ts';
import type { ClientMessage } from '../protocol/client-message.ts';
import { EMPTY_RECEIPT, updateSchema, type Update } from '../protocol/view-message.ts';
import { decode, encode } from '../schema/codec.ts';
import { checkpointSchema, holdsSaves, NO_TASKS, type TaskTally } from './checkpoint.ts';
import type { Effect } from './effects.ts';
import { Inbox } from './inbox.ts';
import { steeringSchema, type Input, type Loan, type Steering } from './input.ts';
import { openJournal, record, sealIfFull, type Journal } from './journal.ts';
import { Match, type MatchSetup } from './match.ts';
import type { Ask } from './pending-tasks.ts';
import { postingFramesOf, ViewFeed, type FeedSetup, type Outlet } from './view-feed.ts';
import { ViewHold } from './view-hold.ts';
import type { Gauges } from './vitals-meter.ts';

/** A running match keeps time by its frames, and is told the real time only when this far behind. */
const DRIFT_MS = 1000;

/** Who holds a seat, and the last that was heard from them. */
export interface Visitor {
  readonly actorId: string;
  readonly nickname: string;
  /** Rises with each new connection to the seat. */
  readonly generation: number;
  readonly stream: string;
  readonly message: ClientMessage | undefined;
  /** `undefined` while the player is away. */
  readonly outlet: Outlet | undefined;
}

/** What the host knows of a frame, beside its visitors. */
export interface Surroundings {
  readonly steering?: Steering;
  readonly nowMs?: number;
  /** By actor. In a game with saves, nobody joins without one. */
  readonly loans?: ReadonlyMap<string, Loan>;
}

export interface RoomSetup extends MatchSetup {
  /** Recorded in the journal, which only the same code can replay. */
  readonly codeHash?: string;
}

export interface Snapshot {
  readonly checkpoint: Uint8Array;
  /** Safe to write once the checkpoint is stored: no crash can take them back then. */
  readonly effects: readonly Effect[];
  /** Then the room's item must not be swept. */
  readonly holdsSaves: boolean;
  /** Call once it is stored. Its commands then count as acknowledged. */
  confirm(): void;
}

export interface FrameReport {
  /** New tasks, for the task manager. */
  readonly asks: Ask[];
  readonly lateTasks: number;
}

interface Link {
  readonly generation: number;
  readonly feed: ViewFeed;
  messageNumber: number;
}

/** A room's frame, from its players' messages to their views. Its host brings time and network. */
export class RoomLoop {
  readonly match: Match;
  readonly tally: TaskTally;
  /** Kept up to date by the host. */
  vitals: Gauges = { fanOut: 0, frameMicroseconds: 0 };
  readonly #journal: Journal;
  readonly #feedSetup: FeedSetup;
  readonly #inboxes = new Map<number, Inbox>();
  readonly #links = new Map<number, Link>();
  readonly #hold: ViewHold;
  #activeAtMs: number;
  #isSteered = false;
  #isTold = false;

  constructor(setup: RoomSetup, epoch: number, checkpoint?: Uint8Array) {
    const saved = checkpoint && decode(checkpointSchema, checkpoint);
    this.match = new Match(setup, saved?.match);
    this.tally = saved?.tally ?? { ...NO_TASKS };
    this.#journal = openJournal(setup.codeHash ?? '', this.match.effects, saved?.journal);
    this.#activeAtMs = saved?.activeAtMs ?? 0;
    this.#hold = new ViewHold(postingFramesOf(setup.game.frameRate));
    for (const [seat, inbox] of saved?.inboxes ?? [])
      this.#inboxes.set(seat, new Inbox(seat, inbox));
    const { view } = schemasOf(setup.game);
    this.#feedSetup = { schema: updateSchema(view), view, epoch, frameRate: setup.game.frameRate };
  }

  /** When a player last acted or arrived. */
  get activeAtMs(): number {
    return this.#activeAtMs;
  }

  /** Whether views are held back until a checkpoint is confirmed, which should then come at once. */
  get awaitsCheckpoint(): boolean {
    return this.#hold.holdsViews;
  }

  /** `visitors` holds every taken seat, and the spectators. */
  runFrame(visitors: ReadonlyMap<number, Visitor>, surroundings: Surroundings = {}): FrameReport {
    const report = this.stepFrame(visitors, surroundings);
    if (!this.#hold.holdsViews) this.#send(visitors);
    this.vitals.lap?.('send');
    return report;
  }

  /** A frame that sends nothing. */
  stepFrame(visitors: ReadonlyMap<number, Visitor>, surroundings: Surroundings): FrameReport {
    const { steering, nowMs, loans } = surroundings;
    const inputs = [
      ...this.#tell(nowMs),
      ...this.#collect(visitors, loans),
      ...this.#steer(steering),
    ];
    const lateTasks = this.#step(inputs);
    this.vitals.lap?.('step');
    const asks = this.match.think();
    this.vitals.lap?.('think');
    return { asks, lateTasks };
  }

  /** Sends everyone this loop's last view. With no next one promised, it says that the match is over. */
  async signOff(visitors: ReadonlyMap<number, Visitor>, nextWithinFrames = 0): Promise<void> {
    const posts = [...visitors].map(async ([seat, visitor]) => {
      const isSeated = this.match.players.get(seat)?.actorId === visitor.actorId;
      if (!visitor.outlet || !(isSeated || this.#isWatching(seat))) return;
      const { feed } = this.#linkOf(seat, visitor);
      await feed.finish({ ...this.#updateFor(seat, visitor), nextWithinFrames }, visitor.outlet);
    });
    await Promise.all(posts);
  }

  snapshot(): Snapshot {
    const held = [...this.#inboxes].map(([seat, inbox]) => ({ seat, inbox, saved: inbox.save() }));
    const inboxes = new Map(held.map(({ seat, saved }) => [seat, saved]));
    sealIfFull(this.#journal, this.match.effects);
    const match = this.match.save();
    return {
      checkpoint: encode(checkpointSchema, {
        match,
        inboxes,
        journal: this.#journal,
        activeAtMs: this.#activeAtMs,
        tally: this.tally,
        isConcluded: false,
      }),
      effects: [...this.match.effects.unwritten],
      holdsSaves: holdsSaves(match),
      confirm: () => {
        this.#hold.stored(match.frame);
        for (const { inbox, saved } of held) inbox.acknowledge(saved.applied);
      },
    };
  }

  #tell(nowMs: number | undefined): Input[] {
    if (nowMs === undefined || nowMs < this.match.timeMs + (this.#isTold ? DRIFT_MS : 0)) return [];
    this.#isTold = true;
    return [{ kind: 'clock', value: { timeMs: Math.floor(nowMs) } }];
  }

  /** Seat by seat, so the order never depends on whose message came first. */
  #collect(visitors: ReadonlyMap<number, Visitor>, loans: Surroundings['loans']): Input[] {
    const { game, players, sleeps } = this.match;
    const frame = this.match.frame + 1;
    // A sleeping room has no later frame for a command to wait for.
    const horizon = sleeps ? frame : frame + game.frameRate;
    const inputs: Input[] = [];
    for (let seat = 0; seat < game.players.max; seat++) {
      const visitor = visitors.get(seat);
      const changes = this.#seatChanges(seat, visitor, loans);
      inputs.push(...changes);
      const isSeated = players.get(seat)?.actorId === visitor?.actorId;
      if (visitor === undefined || !(isSeated || changes.at(-1)?.kind === 'join')) continue;
      const inbox = this.#read(seat, visitor, frame);
      inputs.push(...inbox.takeDue(frame, horizon, this.#hold.holdsCommands ? 0 : undefined));
    }
    // Of a spectator's message only the wish for a whole view is heard.
    for (const [seat, visitor] of visitors) if (this.#isWatching(seat)) this.#hear(seat, visitor);
    return inputs;
  }

  #isWatching(seat: number): boolean {
    const { game } = this.match;
    return isOverseer(seat) ? allowsOverseers(game) : isSpectator(seat) && allowsSpectators(game);
  }

  #steer(steering: Steering | undefined): Input[] {
    if (steering === undefined) return [];
    if (this.#isSteered && steeringSchema.equals(steering, this.match.steering)) return [];
    this.#isSteered = true;
    return [{ kind: 'steer', value: steering }];
  }

  #seatChanges(seat: number, visitor: Visitor | undefined, loans: Surroundings['loans']): Input[] {
    const holder = this.match.players.get(seat);
    const isConnected = visitor?.outlet !== undefined;
    if (holder !== undefined && holder.actorId === visitor?.actorId) {
      return holder.isConnected === isConnected
        ? []
        : [{ kind: 'presence', value: { seat, isConnected } }];
    }
    this.#inboxes.delete(seat);
    this.#links.delete(seat);
    const changes: Input[] = holder ? [{ kind: 'leave', value: { seat } }] : [];
    if (visitor?.outlet === undefined) return changes;
    const { actorId, nickname } = visitor;
    const loan = loans?.get(actorId);
    if (this.match.game.save && loan === undefined) return changes;
    return [...changes, { kind: 'join', value: { seat, actorId, nickname, loan } }];
  }

  #read(seat: number, visitor: Visitor, frame: number): Inbox {
    const inbox = this.#inboxOf(seat, visitor);
    const message = this.#hear(seat, visitor);
    if (message !== undefined) inbox.receive(message, frame);
    return inbox;
  }

  /** The visitor's message, if it is new. */
  #hear(seat: number, visitor: Visitor): ClientMessage | undefined {
    const link = this.#linkOf(seat, visitor);
    const { message } = visitor;
    if (message === undefined || message.number <= link.messageNumber) return undefined;
    link.messageNumber = message.number;
    if (message.wantsWholeView) link.feed.forgetBase();
    return message;
  }

  #step(inputs: readonly Input[]): number {
    const { refusals, missed, arrived } = this.match.step(inputs);
    for (const inbox of this.#inboxes.values()) inbox.noteRefusals(refusals);
    const accepted = inputs.filter((input) => !refusals.has(input));
    record(this.#journal, this.match.frame, { inputs: accepted, missed, arrived });
    if (inputs.some(({ kind }) => kind !== 'steer' && kind !== 'clock'))
      this.#activeAtMs = this.match.timeMs;
    this.#hold.stepped(this.match.durableFrame);
    this.tally.late += missed.length;
    return missed.length;
  }

  #send(visitors: ReadonlyMap<number, Visitor>): void {
    for (const [seat, visitor] of visitors) {
      const feed = this.#links.get(seat)?.feed;
      if (!visitor.outlet || !feed?.isReady(this.match.frame)) continue;
      feed.offer(this.#updateFor(seat, visitor), visitor.outlet);
    }
  }

  #updateFor(seat: number, visitor: Visitor): Omit<Update, 'nextWithinFrames'> {
    const { match } = this;
    const receipt = isSpectator(seat)
      ? EMPTY_RECEIPT
      : this.#inboxOf(seat, visitor).receipt(match.players.get(seat)?.commandsHandled ?? 0);
    const { lap: _lap, ...vitals } = this.vitals;
    const insight = visitor.message?.wantsInsight
      ? { ...vitals, plans: match.plansFor(seat) }
      : undefined;
    const { frame, isStarted } = match;
    return { frame, isStarted, receipt, view: match.viewOf(seat), insight };
  }

  #inboxOf(seat: number, { stream }: Visitor): Inbox {
    const known = this.#inboxes.get(seat);
    if (known?.stream === stream) return known;
    const inbox = new Inbox(seat, { stream, applied: 0, refusals: [] });
    this.#inboxes.set(seat, inbox);
    return inbox;
  }

  #linkOf(seat: number, { generation }: Visitor): Link {
    const known = this.#links.get(seat);
    if (known?.generation === generation) return known;
    const link = { generation, feed: new ViewFeed(this.#feedSetup, seat), messageNumber: 0 };
    this.#links.set(seat, link);
    return link;
  }
}
