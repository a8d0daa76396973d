import type { Board, ChaseRoom, Ghost } from './state.ts';

/** A player is sent the ghosts within this many tiles, across and down. Screens show fewer. */
export const SIGHT_TILES = 26;

/** A map with no side longer than this is shown whole, so all of its ghosts are in sight. */
export const WHOLE_MAP_TILES = 40;

export function boardSeenBy({ state, world: { haunt } }: ChaseRoom, seat: number): Board {
  const eye = state.runners.get(seat)?.cell;
  if (eye === undefined || Math.max(haunt.width, haunt.height) <= WHOLE_MAP_TILES) return state;
  const tilesBetween = (first: number, second: number, span: number): number => {
    const gap = Math.abs(first - second);
    return haunt.wraps ? Math.min(gap, span - gap) : gap;
  };
  const ghosts = new Map<number, Ghost>();
  for (const [id, ghost] of state.ghosts) {
    const across = tilesBetween(haunt.x(ghost.cell), haunt.x(eye), haunt.width);
    const down = tilesBetween(haunt.y(ghost.cell), haunt.y(eye), haunt.height);
    if (across <= SIGHT_TILES && down <= SIGHT_TILES) ghosts.set(id, ghost);
  }
  return { ...state, ghosts };
}
