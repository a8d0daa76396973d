import { WebSocket } from 'ws';
import { systemClock } from '../../engine/clock.ts';
import { LIMITS } from '../../engine/contracts/limits.ts';
import type { ApiClient, Match, MatchEvents, TakenSeat } from '../../web-client/sdk/index.ts';
import { play, type ClientGame } from '../../web-client/sdk/play.ts';
import { perform, type Part } from '../../web-client/sdk/scripted/part.ts';

/** What all scripted players have seen, together. */
export class Tally {
  readonly commands = { sent: 0, applied: 0, refused: 0, lost: 0, duplicated: 0 };
  readonly responsesMs: number[] = [];
  /** The gaps between two views that came from different masters. */
  readonly masterChangePausesMs: number[] = [];
  longestPauseMs = 0;
  upBytes = 0;
  downBytes = 0;
  downMessages = 0;
}

/** One seat in one match, on the real SDK and a real socket, with an account of what it sends and sees. */
export class ScriptedPlayer {
  readonly match: Match;
  /** The room's frame in the latest view. */
  frame = 0;
  readonly #game: ClientGame;
  readonly #tally: Tally;
  #sent = 0;
  #settled = 0;
  #stop: (() => void) | undefined;
  #previous: { atMs: number; epoch: number; restMs: number } | undefined;

  static async seat(
    api: ApiClient,
    game: ClientGame,
    takenSeat: TakenSeat,
    tally: Tally,
  ): Promise<ScriptedPlayer> {
    const match = await play(api, game, { takenSeat, openSocket: (url) => new WebSocket(url) });
    return new ScriptedPlayer(match, game, tally);
  }

  private constructor(match: Match, game: ClientGame, tally: Tally) {
    this.match = match;
    this.#game = game;
    this.#tally = tally;
    match.on('view', (event) => this.#noteView(event));
    match.on('settled', ({ refusal, responseMs }) => {
      this.#settled++;
      tally.commands[refusal === undefined ? 'applied' : 'refused']++;
      tally.responsesMs.push(responseMs);
    });
  }

  start(part: Part): void {
    this.#stop = perform(this.match, part, systemClock, () => this.#sent++);
  }

  stop(): void {
    this.#stop?.();
  }

  /** Checks its own count of commands against the room's, and adds its figures to the tally. */
  account(): void {
    const { status, statistics } = this.match;
    const { commands } = this.#tally;
    const isFinished = status.name === 'ended' && status.code === 'finished';
    // A match that has ended refuses what was still on its way.
    const tooLate = isFinished ? this.#sent - this.#settled : 0;
    const expected = this.#sent - tooLate;
    commands.sent += this.#sent;
    commands.refused += tooLate;
    commands.lost += Math.max(
      0,
      expected - statistics.handled,
      statistics.unacknowledged - tooLate,
    );
    commands.duplicated += Math.max(0, statistics.handled - expected);
    this.#tally.upBytes += statistics.upBytes;
    this.#tally.downBytes += statistics.downBytes;
    this.#tally.downMessages += statistics.downMessages;
  }

  #noteView({ frame, epoch, nextWithinFrames }: MatchEvents<unknown>['view']): void {
    const atMs = performance.now();
    if (this.#previous !== undefined) {
      // A command ends a rest early.
      const pauseMs = Math.max(0, atMs - this.#previous.atMs - this.#previous.restMs);
      this.#tally.longestPauseMs = Math.max(this.#tally.longestPauseMs, pauseMs);
      if (epoch !== this.#previous.epoch) this.#tally.masterChangePausesMs.push(pauseMs);
    }
    // A room in which nothing happens says that it will post less often. That is no pause.
    const promisedMs = (nextWithinFrames * 1000) / this.#game.rules.frameRate;
    this.#previous = {
      atMs,
      epoch,
      restMs: Math.max(0, promisedMs - 1000 / LIMITS.postsPerSecond),
    };
    this.frame = frame;
  }
}
