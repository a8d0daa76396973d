import { STEPS_PER_TILE } from '../rules/runners.ts';
import { Escapes, type Flight } from './escapes.ts';
import { branchesOf, type Track } from './track.ts';
import { Food, NO_SPOT, type Vicinity } from './vicinity.ts';

/** Once a decision has visited this many spots, it starts no further step. */
const WORK_LIMIT = 150_000;

/** On open ground one step can cost as much again, so here it is given up. */
const HARD_WORK_LIMIT = 200_000;
const MAX_DEPTH_MOVES = 40;

/** The lines of play that are kept for each first move. */
const BEAM_WIDTH = 12;

/** On open ground a team has 81 ways to go on. Only those that close in most are tried. */
const MAX_BRANCHES = 8;

// Freedom is counted in spots that the runner can reach. These say what else is worth as much.
const SPOTS_PER_DEPTH_MOVE = 2;
const SPOTS_PER_HUNTER_MOVE = 0.3;
const SPOTS_WHEN_POWERED = 200;
const SPOTS_WHEN_CAUGHT = -1e6;

/** One way in which the chase may go, up to the runner's next spot. */
interface Line {
  readonly team: readonly Track[];
  readonly flight: Flight;
  readonly freedom: number;
}

/** A first move, with the most promising lines that follow from it. */
interface Beam {
  readonly move: number;
  lines: Line[];
  /** The best line's at each step, summed: steady pressure pays even where no trap is in sight. */
  freedom: number;
}

/**
 * Beam search over the joint moves of a team of hunters. At each step the runner sees the moves
 * that are fixed by then and takes its likeliest escape, and the lines that leave it least free
 * are kept. A trap must be laid many more moves ahead than a full-width search can see.
 */
export class TeamSearch {
  readonly #vicinity: Vicinity;
  readonly #escapes: Escapes;
  readonly #moveFrames: number;
  readonly #leadFrames: number;

  /** A hunter's next move is fixed once the end of its track is within `leadFrames`. */
  constructor(vicinity: Vicinity, moveFrames: number, leadFrames: number) {
    this.#vicinity = vicinity;
    this.#escapes = new Escapes(vicinity, moveFrames);
    this.#moveFrames = moveFrames;
    this.#leadFrames = leadFrames;
  }

  /** The runner reaches spot 0 on `firstFrame`. */
  bestMove(chooser: Track, mates: readonly Track[], firstFrame: number): number | undefined {
    const flight = { spot: 0, before: undefined };
    const beams: Beam[] = branchesOf(this.#vicinity, chooser, this.#moveFrames).map((track) => ({
      move: track.heading,
      lines: [{ team: [track, ...mates], flight, freedom: 0 }],
      freedom: 0,
    }));
    for (let depth = 0; depth < MAX_DEPTH_MOVES && this.#vicinity.work < WORK_LIMIT; depth++) {
      const frame = firstFrame + depth * STEPS_PER_TILE;
      for (const beam of beams) beam.lines = this.#deepen(beam.lines, frame);
      if (this.#vicinity.work >= HARD_WORK_LIMIT) break;
      for (const beam of beams) beam.freedom += beam.lines[0]?.freedom ?? SPOTS_WHEN_POWERED;
      if (beams.some(({ lines }) => lines[0]?.flight.spot === NO_SPOT)) break;
    }
    return beams.sort((first, second) => first.freedom - second.freedom)[0]?.move;
  }

  #deepen(earlier: readonly Line[], frame: number): Line[] {
    const lines: Line[] = [];
    for (const { team, flight } of earlier) {
      if (this.#vicinity.work >= HARD_WORK_LIMIT) break;
      for (const next of this.#teamMoves(team, flight.spot, frame)) {
        const line = this.#answer(next, flight, frame);
        if (line !== undefined) lines.push(line);
      }
    }
    return lines.sort((first, second) => first.freedom - second.freedom).slice(0, BEAM_WIDTH);
  }

  #teamMoves(team: readonly Track[], target: number, frame: number): (readonly Track[])[] {
    let teams = [team];
    for (const [index, track] of team.entries()) {
      if (track.frame > frame + this.#leadFrames) continue;
      const branches = branchesOf(this.#vicinity, track, this.#moveFrames);
      const grown: Track[][] = [];
      for (const each of teams) for (const branch of branches) grown.push(each.with(index, branch));
      teams = grown;
    }
    if (teams.length <= MAX_BRANCHES) return teams;
    return teams
      .map((each) => ({ each, moves: this.#movesTo(target, each) }))
      .sort((first, second) => first.moves - second.moves)
      .slice(0, MAX_BRANCHES)
      .map(({ each }) => each);
  }

  /** `undefined` if the runner gets to a power pellet, which ends the hunt. */
  #answer(team: readonly Track[], before: Flight, frame: number): Line | undefined {
    const { next, spotCount, depthMoves } = this.#escapes.judge(before, frame, team);
    const flight = { spot: next, before };
    if (next === NO_SPOT) return { team, flight, freedom: SPOTS_WHEN_CAUGHT };
    if (this.#vicinity.foodAt(next) === Food.power) return undefined;
    const farness = SPOTS_PER_HUNTER_MOVE * this.#movesTo(next, team);
    return { team, flight, freedom: spotCount + SPOTS_PER_DEPTH_MOVE * depthMoves + farness };
  }

  #movesTo(target: number, team: readonly Track[]): number {
    let moves = 0;
    for (const { spot, heading } of team)
      moves += this.#vicinity.movesFrom(spot, heading)[target] ?? 0;
    return moves;
  }
}
