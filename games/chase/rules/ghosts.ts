import { Tile } from 'ghostloop';
import { NO_CELL, opposite } from 'ghostloop/pathfinding';
import { homeOf, type Maze } from './maze.ts';
import { countOf, moveAt, NO_MOVES, withLast, withoutFirst } from './moves.ts';
import { TILE, type Board, type Ghost } from './state.ts';

/** For this many frames a ghost's way is fixed and in the view, which hides the network. */
export const FIXED_FRAMES = 12;

/** A ghost and a runner that pass one cell within this many frames are taken to meet. */
export const MEETING_FRAMES = 3.5;

/** In sixtieths of a tile a frame. A runner makes 20. */
const FIRST_SPEED = 15;
const TOP_SPEED = 20;
const FRIGHTENED_SPEED = 10;

/** From this level on, ghosts are as fast as runners. */
export const FASTEST_LEVEL = 1 + TOP_SPEED - FIRST_SPEED;

export function levelSpeed(level: number): number {
  return Math.min(TOP_SPEED, FIRST_SPEED + level - 1);
}

export function speedOf({ level, frightFrames }: Board): number {
  return frightFrames > 0 ? FRIGHTENED_SPEED : levelSpeed(level);
}

/** How far a ghost is along its first move. The offsets spread the ghosts' turns over the frames. */
export function progressOf({ travel }: Board, id: number): number {
  return (travel + id * 37) % TILE;
}

/** Where a ghost's fixed moves end, and the way it faces there. A new plan starts here. */
export function tipOf(
  { haunt }: Maze,
  { cell, ahead }: Pick<Ghost, 'cell' | 'ahead'>,
): { cell: number; heading: number } {
  const tip = { cell, heading: 0 };
  for (let moves = ahead; moves !== NO_MOVES; moves = withoutFirst(moves)) {
    tip.heading = moveAt(moves, 0);
    tip.cell = haunt.neighbor(tip.cell, tip.heading);
  }
  return tip;
}

export function newGhost(maze: Maze, id: number, level: number): Required<Ghost> {
  const ghost: Required<Ghost> = {
    cell: homeOf(maze, id),
    ahead: NO_MOVES,
    mood: 'hunting',
    route: NO_MOVES,
  };
  fixMoves(maze, id, ghost, level);
  return ghost;
}

export function moveGhosts(board: Board, maze: Maze): void {
  const speed = speedOf(board);
  board.travel = (board.travel + speed) % TILE;
  for (const [id, ghost] of board.ghosts) {
    if (progressOf(board, id) >= speed) continue;
    ghost.cell = maze.haunt.neighbor(ghost.cell, moveAt(ghost.ahead, 0));
    ghost.ahead = withoutFirst(ghost.ahead);
    if (ghost.mood === 'eaten' && ghost.cell === homeOf(maze, id)) setMood(ghost, 'hunting');
    fixMoves(maze, id, ghost, board.level);
  }
}

/** The one rule that cuts fixed moves short. It needs no plan, so a phone can work it out too. */
export function frighten(board: Board, maze: Maze): void {
  for (const [id, ghost] of board.ghosts) {
    if (ghost.mood === 'eaten') continue;
    setMood(ghost, 'frightened');
    const underWay = moveAt(ghost.ahead, 0);
    ghost.ahead = withLast(withLast(NO_MOVES, underWay), opposite(underWay));
    fixMoves(maze, id, ghost, board.level);
  }
}

/** A plan made for another mood is void. */
export function setMood(ghost: Ghost, mood: Ghost['mood']): void {
  ghost.mood = mood;
  if (ghost.route !== undefined) ghost.route = NO_MOVES;
}

/** Tops up the fixed moves from the ghost's route, or by drifting when it has none. */
function fixMoves(maze: Maze, id: number, ghost: Ghost, level: number): void {
  const wanted = 1 + Math.ceil((FIXED_FRAMES * levelSpeed(level)) / TILE);
  while (countOf(ghost.ahead) < wanted) {
    const { route = NO_MOVES } = ghost;
    const move = route === NO_MOVES ? drift(maze, id, tipOf(maze, ghost)) : moveAt(route, 0);
    ghost.ahead = withLast(ghost.ahead, move);
    if (route !== NO_MOVES) ghost.route = withoutFirst(route);
  }
}

/** Wanders on without a plan. It turns back, or passes the house's door, only if it must. */
function drift({ haunt, tiles }: Maze, id: number, tip: { cell: number; heading: number }): number {
  const back = opposite(tip.heading);
  let fallback = back;
  for (let turn = 0; turn < 4; turn++) {
    const direction = (id + tip.cell + (tip.cell >> 3) + turn) & 3;
    const next = haunt.neighbor(tip.cell, direction);
    if (next === NO_CELL || direction === back) continue;
    if (tiles[next] !== Tile.door) return direction;
    if (haunt.neighbor(tip.cell, back) === NO_CELL) fallback = direction;
  }
  return fallback;
}
