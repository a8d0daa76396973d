import { tipOf } from '../rules/ghosts.ts';
import type { Maze } from '../rules/maze.ts';
import { TEAM_SIZE, type Hunter, type Pack } from '../rules/pack.ts';
import { STEPS_PER_TILE } from '../rules/runners.ts';
import { NO_SPOT, type Arena } from './arena.ts';
import { leastBy } from './personalities.ts';
import { TeamSearch } from './team-search.ts';
import { Track } from './track.ts';

/**
 * The move from the end of a hunter's fixed moves that does most to hem in the nearest runner.
 * `undefined` if walls put that runner too far away to search for.
 */
export function cutOff(maze: Maze, arena: Arena, hunter: Hunter, pack: Pack): number | undefined {
  const tip = tipOf(maze, hunter).cell;
  const quarry = leastBy(pack.quarries, ({ cell }) => maze.haunt.leastMoves(tip, cell));
  if (quarry === undefined) return undefined;
  const { cell, heading, steps, hunters } = quarry;
  arena.surround(steps > 0 ? maze.floor.neighbor(cell, heading) : cell);
  const trackOf = (each: Hunter): Track => new Track(arena, maze.haunt, each, pack.speed);
  const chooser = trackOf(hunter);
  if (chooser.spot === NO_SPOT) return undefined;
  const mates = hunters.filter(({ id }) => id !== hunter.id).map(trackOf);
  const team = [chooser, ...mates.filter(({ spot }) => spot !== NO_SPOT)].slice(0, TEAM_SIZE);
  return new TeamSearch(arena, team).bestMove(chooser, (STEPS_PER_TILE - steps) % STEPS_PER_TILE);
}
