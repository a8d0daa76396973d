import { NO_CELL, opposite } from 'ghostloop/pathfinding';
import { homeOf, type Maze } from '../rules/maze.ts';
import type { Briefing, Question } from '../rules/planning.ts';

type Prey = Briefing['prey'][number];

/** Picks the cell that a hunting ghost makes for. */
type Personality = (maze: Maze, prey: Prey, ghostCell: number, corner: number) => number;

const AMBUSH_MOVES = 6;
const STALK_MOVES = 3;
const SHY_MOVES = 7;

/** Straight for the runner. */
const chaser: Personality = (_maze, prey) => prey.cell;

/** For where the runner is going. */
const ambusher: Personality = (maze, prey) => walk(maze, prey.cell, prey.heading, AMBUSH_MOVES);

/** For the runner's way back, until it is close enough to pounce. */
const stalker: Personality = (maze, prey, ghostCell) =>
  maze.haunt.leastMoves(ghostCell, prey.cell) <= STALK_MOVES
    ? prey.cell
    : walk(maze, prey.cell, opposite(prey.heading), STALK_MOVES);

/** Comes near, and then loses its nerve. */
const shy: Personality = (maze, prey, ghostCell, corner) =>
  maze.haunt.leastMoves(ghostCell, prey.cell) > SHY_MOVES ? prey.cell : corner;

/** A ghost's id picks its personality, and its look. */
const PERSONALITIES = [chaser, ambusher, stalker, shy];

export function targetOf(
  maze: Maze,
  id: number,
  { cell, mood }: Question,
  briefing: Briefing,
): number {
  if (mood === 'eaten') return homeOf(maze, id);
  const corner = maze.corners[id % maze.corners.length] ?? cell;
  const prey = leastBy(briefing.prey, (each) => maze.haunt.leastMoves(cell, each.cell));
  if (prey === undefined) return corner;
  if (mood === 'frightened') {
    const danger = (refuge: number): number =>
      maze.haunt.leastMoves(cell, refuge) - 2 * maze.haunt.leastMoves(prey.cell, refuge);
    return leastBy(maze.corners, danger) ?? corner;
  }
  if (briefing.isScattering) return corner;
  // A hunter that is too far off to search only has to get near.
  if (briefing.pack !== undefined) return prey.cell;
  return (PERSONALITIES[id % PERSONALITIES.length] ?? chaser)(maze, prey, cell, corner);
}

/** A crowd has no personality, so all who are nearest to one runner make for the same cell. */
export function crowdTargetOf(
  maze: Maze,
  id: number,
  { cell, mood }: Question,
  { prey, isScattering }: Briefing,
): number {
  if (mood === 'eaten') return homeOf(maze, id);
  const nearest = leastBy(prey, (each) => maze.haunt.leastMoves(cell, each.cell));
  if (nearest && mood === 'hunting' && !isScattering) return nearest.cell;
  const nearness = (corner: number): number => -maze.haunt.leastMoves(nearest?.cell ?? 0, corner);
  return leastBy(maze.corners, nearness) ?? cell;
}

/** Follows the floor for some moves, straight on where it can. */
function walk({ floor }: Maze, from: number, firstHeading: number, moves: number): number {
  let cell = from;
  let heading = firstHeading;
  for (let move = 0; move < moves; move++) {
    const ways = [heading, (heading + 1) & 3, (heading + 3) & 3];
    const way = ways.find((direction) => floor.neighbor(cell, direction) !== NO_CELL);
    if (way === undefined) break;
    heading = way;
    cell = floor.neighbor(cell, way);
  }
  return cell;
}

export function leastBy<Item>(
  items: readonly Item[],
  measure: (item: Item) => number,
): Item | undefined {
  return items.toSorted((first, second) => measure(first) - measure(second))[0];
}
