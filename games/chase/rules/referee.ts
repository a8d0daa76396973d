import { isEaten } from './board.ts';
import { newGhost, setMood } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { gapBetween, placeOfGhost, placeOfRunner } from './places.ts';
import { atStart, isInPlay } from './runners.ts';
import type { ChaseRoom, Runner, State } from './state.ts';

export const READY_FRAMES = 40;
export const DOWN_FRAMES = 30;

/** In sixtieths of a tile. Over half of what two can close in a frame, so none pass through. */
const TOUCH = 36;
const GHOST_POINTS = [200, 400, 800];
const TOP_GHOST_POINTS = 1600;

/** A level at its start, with no runners yet. */
export function newLevel(maze: Maze, ghostCount: number, level: number): Omit<State, 'runners'> {
  const ids = Array.from({ length: ghostCount }, (_, id) => id);
  return {
    level,
    readyFrames: READY_FRAMES,
    frightFrames: 0,
    travel: 0,
    eaten: new Uint8Array(Math.ceil(maze.pellets.length / 8)),
    ghosts: new Map(ids.map((id) => [id, newGhost(maze, id, level)])),
    levelFrames: 0,
    ghostsEaten: 0,
  };
}

/** What only the master decides, once everything has moved: catches, lives, levels and the end. */
export function judge(room: ChaseRoom): void {
  const { state, world } = room;
  for (const [seat, runner] of state.runners) runner.isAway = !room.seats.get(seat)?.isConnected;
  if (state.readyFrames > 0) return;
  state.levelFrames++;
  for (const [seat, runner] of state.runners) {
    if (isInPlay(runner)) meetGhosts(room, runner);
    else recover(world, seat, runner);
  }
  if (world.pellets.every((_, pellet) => isEaten(state, pellet))) nextLevel(room);
  const runners = [...state.runners.values()];
  if (runners.every(({ lives, downFrames }) => lives === 0 && downFrames === 0)) room.end();
}

function meetGhosts({ state, world, options }: ChaseRoom, runner: Runner): void {
  const place = placeOfRunner(world.haunt, runner);
  for (const [id, ghost] of state.ghosts) {
    if (ghost.mood === 'eaten' || world.haunt.leastMoves(ghost.cell, runner.cell) > 2) continue;
    const gap = gapBetween(world.haunt, place, placeOfGhost(world.haunt, state, id, ghost));
    if (Math.abs(gap.x) + Math.abs(gap.y) >= TOUCH) continue;
    if (ghost.mood === 'frightened') {
      setMood(ghost, 'eaten');
      runner.score += GHOST_POINTS[state.ghostsEaten++] ?? TOP_GHOST_POINTS;
    } else if (runner.shieldFrames === 0) {
      runner.downFrames = DOWN_FRAMES;
      if (!options.endless) runner.lives--;
      return;
    }
  }
}

function recover(maze: Maze, seat: number, runner: Runner): void {
  if (runner.downFrames === 0 || --runner.downFrames > 0) return;
  if (runner.lives > 0) Object.assign(runner, atStart(maze, seat));
}

function nextLevel({ state, world, options }: ChaseRoom): void {
  Object.assign(state, newLevel(world, options.ghosts, state.level + 1));
  for (const [seat, runner] of state.runners) Object.assign(runner, atStart(world, seat));
}
