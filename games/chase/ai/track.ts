import type { Grid } from 'ghostloop/pathfinding';
import { MEETING_FRAMES } from '../rules/ghosts.ts';
import { moveAt, NO_MOVES, withoutFirst } from '../rules/moves.ts';
import type { Hunter } from '../rules/pack.ts';
import { TILE } from '../rules/state.ts';
import { MAX_SPOTS, NO_SPOT, type Arena } from './arena.ts';

const NEVER = -1000;

/** One hunter's way through an arena, which a search extends and takes back. Frame 0 is now. */
export class Track {
  /** Where the way ends so far; `NO_SPOT` if the fixed moves end outside the arena. */
  spot = NO_SPOT;
  heading = 0;
  /** When the hunter gets there. */
  frame: number;
  readonly moveFrames: number;
  readonly #arena: Arena;
  readonly #passFrames = new Float64Array(MAX_SPOTS).fill(NEVER);
  #moves: Uint8Array = new Uint8Array();

  constructor(arena: Arena, haunt: Grid, hunter: Hunter, speed: number) {
    this.#arena = arena;
    this.moveFrames = TILE / speed;
    this.frame = -hunter.progress / speed;
    let { cell } = hunter;
    for (let moves = hunter.ahead; moves !== NO_MOVES; moves = withoutFirst(moves)) {
      if (arena.spotOf(cell) !== NO_SPOT) this.#passFrames[arena.spotOf(cell)] = this.frame;
      this.heading = moveAt(moves, 0);
      this.frame += this.moveFrames;
      cell = haunt.neighbor(cell, this.heading);
    }
    this.spot = arena.spotOf(cell);
  }

  /** Adds a move, and returns what {@link retract} needs to take it back. */
  extend(direction: number): number {
    const earlierPass = this.#passFrames[this.spot] ?? NEVER;
    this.#passFrames[this.spot] = this.frame;
    this.spot = this.#arena.neighbor(this.spot, direction);
    this.heading = direction;
    this.frame += this.moveFrames;
    return earlierPass;
  }

  retract(spot: number, heading: number, frame: number, earlierPass: number): void {
    this.#passFrames[spot] = earlierPass;
    this.spot = spot;
    this.heading = heading;
    this.frame = frame;
  }

  /** Whether the way so far meets a runner that is on `spot` at `frame`. */
  meets(spot: number, frame: number): boolean {
    return Math.abs((this.#passFrames[spot] ?? NEVER) - frame) <= MEETING_FRAMES;
  }

  /** Readies {@link earliestAt} for the way as it now stands. */
  lookBeyond(): void {
    this.#moves = this.#arena.movesFrom(this.spot, this.heading);
  }

  /** The first frame on which the hunter could be on `spot`, going on from the end of its way. */
  earliestAt(spot: number): number {
    return this.frame + (this.#moves[spot] ?? 0) * this.moveFrames;
  }
}
