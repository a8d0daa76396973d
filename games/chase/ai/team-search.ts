import { opposite } from 'ghostloop/pathfinding';
import { MEETING_FRAMES } from '../rules/ghosts.ts';
import { STEPS_PER_TILE } from '../rules/runners.ts';
import { MAX_SPOTS, NO_SPOT, type Arena } from './arena.ts';
import type { Track } from './track.ts';

/** The spots that one decision may visit. */
const WORK_LIMIT = 40_000;
const MAX_DEPTH_MOVES = 24;

/** Below any freedom. The frame of the catch is added, so that sooner is better for the team. */
const CAUGHT = -10_000;

/** What a frame of a hunter's distance is worth, in spots. It draws the far ones in. */
const DISTANCE_WEIGHT = 0.1;

/**
 * Alpha-beta search of a team of hunters against one runner. The runner plays for *freedom*, the
 * floor that it can reach before any hunter could, and the team plays to shrink it. Hunters choose
 * as far ahead as their moves are fixed, and the runner answers knowing what they chose.
 */
export class TeamSearch {
  readonly #arena: Arena;
  readonly #team: readonly Track[];
  readonly #leadFrames: number;
  /** For each hunter and then the runner, the last best move on each spot. It is tried first. */
  readonly #favorites: Uint8Array;
  readonly #queue = new Int16Array(MAX_SPOTS);
  readonly #seen = new Int32Array(MAX_SPOTS);
  #stamp = 0;
  #startFrame = 0;
  #endFrame = 0;

  /** `team[0]` is the hunter that has to choose. */
  constructor(arena: Arena, team: readonly Track[]) {
    this.#arena = arena;
    this.#team = team;
    this.#leadFrames = team[0]?.frame ?? 0;
    this.#favorites = new Uint8Array((team.length + 1) * MAX_SPOTS);
  }

  /** Looks ever deeper until the work is spent. The runner reaches spot 0 on `frame`. */
  bestMove(chooser: Track, frame: number): number {
    let best = 0;
    this.#startFrame = frame;
    for (let depth = 0; depth <= MAX_DEPTH_MOVES; depth++) {
      this.#endFrame = frame + depth * STEPS_PER_TILE;
      const value = this.#hunterMoves(chooser, 0, 0, 0, frame, -Infinity, Infinity);
      if (depth > 0 && this.#isSpent()) break;
      best = this.#favorites[chooser.spot] ?? 0;
      if (value < CAUGHT / 2) break;
    }
    return best;
  }

  #isSpent(): boolean {
    return this.#arena.work > WORK_LIMIT && this.#endFrame > this.#startFrame;
  }

  /** The runner's freedom, after best play by both sides from here. */
  #value(spot: number, heading: number, frame: number, alpha: number, beta: number): number {
    this.#arena.work++;
    if (this.#isSpent()) return 0;
    for (let index = 0; index < this.#team.length; index++) {
      const track = this.#team[index];
      if (track === undefined || track.frame > frame + this.#leadFrames) continue;
      return this.#hunterMoves(track, index, spot, heading, frame, alpha, beta);
    }
    if (frame >= this.#endFrame) return this.#freedom(spot, frame);
    return this.#runnerMoves(spot, heading, frame, alpha, beta);
  }

  #hunterMoves(
    track: Track,
    index: number,
    spot: number,
    heading: number,
    frame: number,
    alpha: number,
    beta: number,
  ): number {
    const { spot: from, heading: facing, frame: arrival } = track;
    const ways = this.#arena.waysOn(from, facing);
    const slot = index * MAX_SPOTS + from;
    const favorite = this.#favorites[slot] ?? 0;
    let least = Infinity;
    let best = favorite;
    for (let turn = 0; turn < 4 && least > alpha; turn++) {
      const direction = (favorite + turn) & 3;
      if ((ways & (1 << direction)) === 0) continue;
      const earlierPass = track.extend(direction);
      const value = this.#value(spot, heading, frame, alpha, Math.min(beta, least));
      track.retract(from, facing, arrival, earlierPass);
      if (value >= least) continue;
      least = value;
      best = direction;
    }
    this.#favorites[slot] = best;
    return least;
  }

  #runnerMoves(spot: number, heading: number, frame: number, alpha: number, beta: number): number {
    const ways = this.#escapes(spot, heading, frame);
    const slot = this.#team.length * MAX_SPOTS + spot;
    const favorite = this.#favorites[slot] ?? 0;
    let most = CAUGHT + frame;
    for (let turn = 0; turn < 4 && most < beta; turn++) {
      const direction = (favorite + turn) & 3;
      if ((ways & (1 << direction)) === 0) continue;
      const next = this.#arena.neighbor(spot, direction);
      const floor = Math.max(alpha, most);
      const value = this.#value(next, direction, frame + STEPS_PER_TILE, floor, beta);
      if (value <= most) continue;
      most = value;
      this.#favorites[slot] = direction;
    }
    return most;
  }

  /** A bit for each likely move. Turning about is likely only at once, at a fork, or when blocked. */
  #escapes(spot: number, heading: number, frame: number): number {
    let ways = 0;
    let count = 0;
    for (let direction = 0; direction < 4; direction++) {
      const next = this.#arena.neighbor(spot, direction);
      if (next === NO_SPOT || this.#isMet(next, frame + STEPS_PER_TILE)) continue;
      ways |= 1 << direction;
      count++;
    }
    const isCorridor = count === 2 && frame > this.#startFrame;
    return isCorridor ? ways & ~(1 << opposite(heading)) : ways;
  }

  #isMet(spot: number, frame: number): boolean {
    for (const track of this.#team) if (track.meets(spot, frame)) return true;
    return false;
  }

  #freedom(spot: number, frame: number): number {
    let distanceFrames = 0;
    for (const track of this.#team) {
      track.lookBeyond();
      distanceFrames += track.earliestAt(spot) - frame;
    }
    return this.#countSafeSpots(spot, frame) + DISTANCE_WEIGHT * distanceFrames;
  }

  #countSafeSpots(source: number, firstFrame: number): number {
    const stamp = ++this.#stamp;
    this.#queue[0] = source;
    this.#seen[source] = stamp;
    let count = 1;
    let frame = firstFrame;
    for (let index = 0, ringEnd = 0; index < count; index++) {
      if (index === ringEnd) {
        ringEnd = count;
        frame += STEPS_PER_TILE;
      }
      for (let direction = 0; direction < 4; direction++) {
        const next = this.#arena.neighbor(this.#queue[index] ?? 0, direction);
        if (next === NO_SPOT || this.#seen[next] === stamp) continue;
        this.#seen[next] = stamp;
        if (this.#isSafe(next, frame)) this.#queue[count++] = next;
      }
    }
    this.#arena.work += count;
    return count;
  }

  #isSafe(spot: number, frame: number): boolean {
    for (const track of this.#team) {
      if (track.earliestAt(spot) <= frame + MEETING_FRAMES || track.meets(spot, frame))
        return false;
    }
    return true;
  }
}
