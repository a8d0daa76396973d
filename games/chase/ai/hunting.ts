import { isEaten } from '../rules/board.ts';
import { tipOf } from '../rules/ghosts.ts';
import type { Maze } from '../rules/maze.ts';
import { countOf } from '../rules/moves.ts';
import { TEAM_SIZE, type Hunter, type Pack } from '../rules/pack.ts';
import { STEPS_PER_TILE } from '../rules/runners.ts';
import { TILE } from '../rules/state.ts';
import { leastBy } from './personalities.ts';
import { TeamSearch } from './team-search.ts';
import { trackOf } from './track.ts';
import { Food, NO_SPOT, type Vicinity } from './vicinity.ts';

/**
 * The move from the end of a hunter's fixed moves that does most to hem in the nearest runner.
 * `undefined` if walls put that runner too far away to search for.
 */
export function cutOff(
  maze: Maze,
  vicinity: Vicinity,
  hunter: Hunter,
  pack: Pack,
): number | undefined {
  const tip = tipOf(maze, hunter).cell;
  const quarry = leastBy(pack.quarries, ({ cell }) => maze.haunt.leastMoves(tip, cell));
  if (quarry === undefined) return undefined;
  const { cell, heading, steps, hunters } = quarry;
  const center = steps > 0 ? maze.floor.neighbor(cell, heading) : cell;
  vicinity.surround(center, (each) => foodAt(maze, pack, each));
  const chooser = trackOf(vicinity, maze.haunt, hunter, pack.speed);
  if (chooser.spot === NO_SPOT) return undefined;
  const mates = hunters
    .filter(({ id }) => id !== hunter.id)
    .map((mate) => trackOf(vicinity, maze.haunt, mate, pack.speed))
    .filter(({ spot }) => spot !== NO_SPOT)
    .slice(0, TEAM_SIZE - 1);
  const moveFrames = TILE / pack.speed;
  const search = new TeamSearch(vicinity, moveFrames, (countOf(hunter.ahead) - 1) * moveFrames);
  return search.bestMove(chooser, mates, (STEPS_PER_TILE - steps) % STEPS_PER_TILE);
}

function foodAt({ pellets, pelletAt }: Maze, pack: Pack, cell: number): number {
  const pellet = pelletAt[cell] ?? -1;
  if (pellet < 0 || isEaten(pack, pellet)) return Food.none;
  return pellets[pellet]?.isPower ? Food.power : Food.pellet;
}
