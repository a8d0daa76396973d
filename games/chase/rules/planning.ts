import { t, type Infer } from 'ghostloop';
import { progressOf, speedOf, tipOf } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { countOf, moveAt, NO_MOVES, withoutFirst, type Moves } from './moves.ts';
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

export function brief({ state }: ChaseRoom): Briefing {
  const prey = [...state.runners.values()].filter(isInPlay);
  return {
    prey: prey.map(({ cell, heading }) => ({ cell, heading })),
    isScattering: state.levelFrames % WAVE_FRAMES >= WAVE_FRAMES - SCATTER_FRAMES,
  };
}

/**
 * A ghost asks just as it enters a cell. Its fixed moves then stand still for three frames or more,
 * so an answer that is on time starts exactly where they end.
 */
export function* questionsDue({
  state,
  world,
}: ChaseRoom): Iterable<{ key: number; input: Question }> {
  if (state.readyFrames > 0) return;
  const speed = speedOf(state);
  const released = releasedCount(state, world);
  for (const [id, ghost] of state.ghosts) {
    if (id >= released || progressOf(state, id) >= speed) continue;
    const tip = tipOf(world, ghost);
    if (!isFork(world, tip.cell)) continue;
    const isRunningOut = countOf(ghost.route) <= SHORT_ROUTE;
    const isAlert = ghost.mood !== 'eaten' && isNearRunner(state, world, tip.cell);
    if (isRunningOut || isAlert) yield { key: id, input: { ...tip, mood: ghost.mood } };
  }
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
  const tip = tipOf(maze, ghost).cell;
  let cell = from;
  let left = route;
  while (cell !== tip && left !== NO_MOVES) {
    cell = maze.haunt.neighbor(cell, moveAt(left, 0));
    left = withoutFirst(left);
  }
  return cell === tip ? left : undefined;
}

function releasedCount({ ghosts, levelFrames }: State, { hasHouse }: Maze): number {
  return hasHouse ? 1 + (ghosts.size * levelFrames) / RELEASE_FRAMES : ghosts.size;
}

/** Ghosts do not turn back, so in a corridor there is nothing to decide. */
function isFork({ haunt, floor }: Maze, cell: number): boolean {
  return haunt.exits(cell).length > 2 || !floor.isOpen(cell);
}

function isNearRunner({ runners }: State, { haunt }: Maze, cell: number): boolean {
  for (const runner of runners.values()) {
    if (haunt.leastMoves(cell, runner.cell) <= ALERT_MOVES) return true;
  }
  return false;
}
