import { t, type Infer } from 'ghostloop';
import { opposite } from 'ghostloop/pathfinding';
import { progressOf, speedOf, tipOf } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { countOf, moveAt, NO_MOVES, withoutFirst, type Moves } from './moves.ts';
import { hunterOf, packOf, packSchema, type Hunter } from './pack.ts';
import { isInPlay } from './runners.ts';
import {
  cellSchema,
  directionSchema,
  FRAME_RATE,
  ghostIdSchema,
  moodSchema,
  routeSchema,
  type ChaseRoom,
  type Ghost,
  type State,
} from './state.ts';

/** Within this many moves of a runner a ghost thinks at every fork; farther off, now and then. */
const ALERT_MOVES = 16;

/** However many hunters there are, only so many search on one frame: the nearest. */
export const MAX_SEARCHES = 8;

/** A route this short is replaced early, so that a late answer finds some of it left. */
const SHORT_ROUTE = 3;

/** The ghosts leave a house one by one, all within this time. */
const RELEASE_FRAMES = 8 * FRAME_RATE;

/** The ghosts scatter to their corners for the last part of each wave, so nobody is camped on. */
const WAVE_FRAMES = 25 * FRAME_RATE;
const SCATTER_FRAMES = 5 * FRAME_RATE;

/** A ghost's question: which way on from the end of its fixed moves? The task's key is its id. */
export const questionSchema = t.struct({
  cell: cellSchema,
  heading: directionSchema,
  mood: moodSchema,
});

export const briefingSchema = t.struct({
  /** The runners that can be caught. */
  prey: t.list(t.struct({ cell: cellSchema, heading: directionSchema })),
  isScattering: t.bool(),
  /** Only in a room of hunters. */
  pack: t.optional(packSchema),
});

export const planSchema = t.struct({
  ghost: ghostIdSchema,
  from: cellSchema,
  mood: moodSchema,
  route: routeSchema,
});

export type Question = Infer<typeof questionSchema>;
export type Briefing = Infer<typeof briefingSchema>;
export type Plan = Infer<typeof planSchema>;

interface Asker {
  readonly id: number;
  readonly ghost: Ghost;
  readonly question: Question;
  readonly runnerMoves: number;
}

export function brief({ state, world, options }: ChaseRoom): Briefing {
  const prey = [...state.runners.values()].filter(isInPlay);
  return {
    prey: prey.map(({ cell, heading }) => ({ cell, heading })),
    isScattering: isScattering(state),
    pack: options.brain === 'hunter' ? packOf(state, world) : undefined,
  };
}

export function routesDue(room: ChaseRoom): { key: number; input: Question }[] {
  const askers = askersIn(room);
  const searchers = isHuntOn(room) ? searchersAmong(askers, room.world) : [];
  return askers
    .filter((asker) => !searchers.includes(asker))
    .map(({ id, question }) => ({ key: id, input: question }));
}

export function huntsDue(room: ChaseRoom): { key: number; input: Hunter }[] {
  if (!isHuntOn(room)) return [];
  return searchersAmong(askersIn(room), room.world).map(({ id, ghost }) => ({
    key: id,
    input: hunterOf(room.state, id, ghost),
  }));
}

/**
 * What is left of a plan beyond a ghost's fixed moves, which a late plan may have to skip.
 * `undefined` if the ghost has gone another way meanwhile.
 */
export function routeLeft(
  maze: Maze,
  ghost: Ghost,
  { from, mood, route }: Plan,
): Moves | undefined {
  if (mood !== ghost.mood) return undefined;
  const tip = tipOf(maze, ghost);
  let cell = from;
  let left = route;
  while (cell !== tip.cell && left !== NO_MOVES) {
    cell = maze.haunt.neighbor(cell, moveAt(left, 0));
    left = withoutFirst(left);
  }
  // A ghost that has reached the plan's path from the far side must not be turned back by it.
  const isHeadOn = left !== route && left !== NO_MOVES && moveAt(left, 0) === opposite(tip.heading);
  return cell === tip.cell && !isHeadOn ? left : undefined;
}

/**
 * A ghost asks just as it enters a cell. Its fixed moves then stand still for three frames or more,
 * so an answer that is on time starts exactly where they end.
 */
function askersIn({ state, world }: ChaseRoom): Asker[] {
  if (state.readyFrames > 0) return [];
  const speed = speedOf(state);
  const released = releasedCount(state, world);
  const askers: Asker[] = [];
  for (const [id, ghost] of state.ghosts) {
    if (id >= released || progressOf(state, id) >= speed) continue;
    const tip = tipOf(world, ghost);
    if (!isFork(world, tip.cell)) continue;
    const runnerMoves = movesToRunner(state, world, tip.cell);
    const isAlert = ghost.mood !== 'eaten' && runnerMoves <= ALERT_MOVES;
    if (!isAlert && countOf(ghost.route) > SHORT_ROUTE) continue;
    askers.push({ id, ghost, question: { ...tip, mood: ghost.mood }, runnerMoves });
  }
  return askers;
}

function searchersAmong(askers: readonly Asker[], { floor }: Maze): Asker[] {
  return askers
    .filter(
      ({ question, runnerMoves }) =>
        runnerMoves <= ALERT_MOVES && question.mood === 'hunting' && floor.isOpen(question.cell),
    )
    .sort((first, second) => first.runnerMoves - second.runnerMoves)
    .slice(0, MAX_SEARCHES);
}

function isHuntOn({ state, options }: ChaseRoom): boolean {
  return options.brain === 'hunter' && !isScattering(state);
}

function isScattering({ levelFrames }: State): boolean {
  return levelFrames % WAVE_FRAMES >= WAVE_FRAMES - SCATTER_FRAMES;
}

function releasedCount({ ghosts, levelFrames }: State, { hasHouse }: Maze): number {
  return hasHouse ? 1 + (ghosts.size * levelFrames) / RELEASE_FRAMES : ghosts.size;
}

/** Ghosts do not turn back, so in a corridor there is nothing to decide. */
function isFork({ haunt, floor }: Maze, cell: number): boolean {
  return haunt.exits(cell).length > 2 || !floor.isOpen(cell);
}

function movesToRunner({ runners }: State, { haunt }: Maze, cell: number): number {
  let least = Infinity;
  for (const runner of runners.values()) {
    if (isInPlay(runner)) least = Math.min(least, haunt.leastMoves(cell, runner.cell));
  }
  return least;
}
