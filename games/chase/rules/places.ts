import { stepX, stepY, type Grid } from 'ghostloop/pathfinding';
import { progressOf } from './ghosts.ts';
import { moveAt } from './moves.ts';
import { STEPS_PER_TILE } from './runners.ts';
import { TILE, type Board, type Ghost, type Runner } from './state.ts';

/** A point in sixtieths of a tile. Whole multiples are the middles of cells. */
export interface Place {
  readonly x: number;
  readonly y: number;
}

export function placeOfRunner(grid: Grid, { cell, heading, steps }: Runner): Place {
  return placeAlong(grid, cell, heading, (steps * TILE) / STEPS_PER_TILE);
}

export function placeOfGhost(grid: Grid, board: Board, id: number, ghost: Ghost): Place {
  return placeAlong(grid, ghost.cell, moveAt(ghost.ahead, 0), progressOf(board, id));
}

/** The shorter way from one place to another, which may be through a tunnel. */
export function gapBetween({ width, height, wraps }: Grid, from: Place, to: Place): Place {
  const shorter = (gap: number, span: number): number =>
    wraps ? gap - Math.round(gap / span) * span : gap;
  return { x: shorter(to.x - from.x, width * TILE), y: shorter(to.y - from.y, height * TILE) };
}

function placeAlong(grid: Grid, cell: number, direction: number, distance: number): Place {
  return {
    x: grid.x(cell) * TILE + stepX(direction) * distance,
    y: grid.y(cell) * TILE + stepY(direction) * distance,
  };
}
