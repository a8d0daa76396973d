import { t, type Infer } from 'ghostloop';
import { progressOf, speedOf, tipOf } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { isInPlay } from './runners.ts';
import {
  aheadSchema,
  cellSchema,
  directionSchema,
  eatenSchema,
  ghostIdSchema,
  TILE,
  type Ghost,
  type State,
} from './state.ts';

/** A search moves this many hunters. Each one more would cost it depth. */
export const TEAM_SIZE = 4;

export const hunterSchema = t.struct({
  id: ghostIdSchema,
  cell: cellSchema,
  ahead: aheadSchema,
  progress: t.int({ max: TILE - 1 }),
});

/** What hunters know: the pellets that are left, and for each runner the few hunters nearest to it. */
export const packSchema = t.struct({
  speed: t.int({ max: TILE }),
  eaten: eatenSchema,
  quarries: t.list(
    t.struct({
      cell: cellSchema,
      heading: directionSchema,
      steps: t.int({ max: 2 }),
      hunters: t.list(hunterSchema, { maxLength: TEAM_SIZE }),
    }),
  ),
});

export type Hunter = Infer<typeof hunterSchema>;
export type Pack = Infer<typeof packSchema>;

export function hunterOf(state: State, id: number, { cell, ahead }: Ghost): Hunter {
  return { id, cell, ahead, progress: progressOf(state, id) };
}

export function packOf(state: State, maze: Maze): Pack {
  const quarries = [...state.runners.values()].filter(isInPlay).map(({ cell, heading, steps }) => ({
    cell,
    heading,
    steps,
    hunters: nearestHunters(state, maze, cell),
  }));
  return { speed: speedOf(state), eaten: state.eaten, quarries };
}

function nearestHunters(state: State, maze: Maze, cell: number): Hunter[] {
  const nearest: { moves: number; hunter: Hunter }[] = [];
  for (const [id, ghost] of state.ghosts) {
    const moves = maze.haunt.leastMoves(ghost.cell, cell);
    if (ghost.mood !== 'hunting' || moves >= (nearest[TEAM_SIZE - 1]?.moves ?? Infinity)) continue;
    if (!maze.floor.isOpen(tipOf(maze, ghost).cell)) continue;
    nearest.push({ moves, hunter: hunterOf(state, id, ghost) });
    nearest.sort((first, second) => first.moves - second.moves).splice(TEAM_SIZE);
  }
  return nearest.map(({ hunter }) => hunter);
}
