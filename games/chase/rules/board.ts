import { frighten, moveGhosts, setMood } from './ghosts.ts';
import { nextLevel } from './levels.ts';
import type { Maze } from './maze.ts';
import { atStart, forgivableFrames, isInPlay, run, runBack } from './runners.ts';
import type { Board, Runner } from './state.ts';

export const FRIGHT_FRAMES = 140;
const PELLET_POINTS = 10;
export const POWER_POINTS = 50;

/** Moves everything by one frame. The master and the phones both run this, and so agree. */
export function advance(board: Board, maze: Maze): void {
  if (board.readyFrames > 0) {
    board.readyFrames--;
    return;
  }
  if (board.lapFrames > 0 && --board.lapFrames === 0) return nextLevel(board, maze);
  if (board.frightFrames > 0 && --board.frightFrames === 0) calm(board);
  for (const [seat, runner] of board.runners) {
    if (isInPlay(runner)) {
      if (runner.shieldFrames > 0) runner.shieldFrames--;
      runAndEat(board, maze, runner);
    } else recover(maze, seat, runner);
  }
  moveGhosts(board, maze);
}

/** A late turn is taken where the player saw it happen: the runner goes back, and runs again. */
export function turn(board: Board, maze: Maze, seat: number, to: number, lateFrames: number): void {
  const runner = board.runners.get(seat);
  if (runner === undefined) return;
  runner.wish = to;
  if (board.readyFrames > 0 || !isInPlay(runner)) return;
  const frames = Math.min(lateFrames, forgivableFrames(runner));
  for (let frame = 0; frame < frames; frame++) runBack(runner, maze.floor);
  for (let frame = 0; frame < frames; frame++) runAndEat(board, maze, runner);
}

export function isEaten({ eaten }: Pick<Board, 'eaten'>, pellet: number): boolean {
  return (((eaten[pellet >> 3] ?? 0) >> (pellet & 7)) & 1) === 1;
}

function runAndEat(board: Board, maze: Maze, runner: Runner): void {
  if (!run(runner, maze.floor)) return;
  const pellet = maze.pelletAt[runner.cell] ?? -1;
  if (pellet < 0 || isEaten(board, pellet)) return;
  board.eaten[pellet >> 3] = (board.eaten[pellet >> 3] ?? 0) | (1 << (pellet & 7));
  const isPower = maze.pellets[pellet]?.isPower;
  runner.score += isPower ? POWER_POINTS : PELLET_POINTS;
  if (!isPower) return;
  board.frightFrames = FRIGHT_FRAMES;
  board.ghostsEaten = 0;
  frighten(board, maze);
}

function recover(maze: Maze, seat: number, runner: Runner): void {
  if (runner.downFrames === 0 || --runner.downFrames > 0) return;
  if (runner.lives > 0) Object.assign(runner, atStart(maze, seat));
}

function calm(board: Board): void {
  for (const ghost of board.ghosts.values()) {
    if (ghost.mood === 'frightened') setMood(ghost, 'hunting');
  }
}
