import { NO_CELL, opposite } from 'ghostloop/pathfinding';
import { levelSpeed, MEETING_FRAMES, progressOf, speedOf } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { moveAt, NO_MOVES, withoutFirst } from './moves.ts';
import { TILE, type Board, type Ghost } from './state.ts';

/** A ghost that has come `distance` sixtieths of a tile from where it is now. */
interface Advance {
  readonly cell: number;
  readonly heading: number;
  readonly distance: number;
}

/** Where some ghosts will be, and after their fixed moves could be, worked out from a view. */
export class Forecast {
  readonly #board: Board;
  readonly #maze: Maze;
  readonly #passFrames = new Map<number, number[]>();
  readonly #earliestFrames = new Map<number, number>();

  constructor(board: Board, maze: Maze, ghosts: [number, Ghost][], horizonFrames: number) {
    this.#board = board;
    this.#maze = maze;
    const tips = ghosts.map(([id, ghost]) => this.#follow(id, ghost));
    this.#spread(tips, horizonFrames);
  }

  /** Whether a ghost could meet a runner that is on `cell` in `frame` frames' time. */
  threatens(cell: number, frame: number): boolean {
    if ((this.#earliestFrames.get(cell) ?? Infinity) <= frame + MEETING_FRAMES) return true;
    const passes = this.#passFrames.get(cell) ?? [];
    return passes.some((pass) => Math.abs(pass - frame) <= MEETING_FRAMES);
  }

  #follow(id: number, ghost: Ghost): Advance {
    const tip = { cell: ghost.cell, heading: 0, distance: -progressOf(this.#board, id) };
    for (let moves = ghost.ahead; moves !== NO_MOVES; moves = withoutFirst(moves)) {
      const passes = this.#passFrames.get(tip.cell) ?? [];
      passes.push(this.#framesFor(tip.distance));
      this.#passFrames.set(tip.cell, passes);
      tip.heading = moveAt(moves, 0);
      tip.cell = this.#maze.haunt.neighbor(tip.cell, tip.heading);
      tip.distance += TILE;
    }
    return tip;
  }

  /** Takes every way on but the way back, earliest first. */
  #spread(tips: Advance[], horizonFrames: number): void {
    const queue = tips.sort((first, second) => first.distance - second.distance);
    const seen = new Set<number>();
    for (const { cell, heading, distance } of queue) {
      const frame = this.#framesFor(distance);
      if (frame > horizonFrames || seen.has(cell * 4 + heading)) continue;
      seen.add(cell * 4 + heading);
      this.#earliestFrames.set(cell, Math.min(frame, this.#earliestFrames.get(cell) ?? frame));
      for (let direction = 0; direction < 4; direction++) {
        const next = this.#maze.haunt.neighbor(cell, direction);
        if (next === NO_CELL || direction === opposite(heading)) continue;
        queue.push({ cell: next, heading: direction, distance: distance + TILE });
      }
    }
  }

  /** Ghosts speed up again when a fright ends. */
  #framesFor(distance: number): number {
    const { frightFrames, level } = this.#board;
    const speed = speedOf(this.#board);
    const beyond = distance - frightFrames * speed;
    return beyond > 0 ? frightFrames + beyond / levelSpeed(level) : distance / speed;
  }
}
