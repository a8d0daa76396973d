import { t, type Infer } from 'ghostloop';
import { opposite } from 'ghostloop/pathfinding';
import { askersIn, isScattering, MAX_MARCHERS } from './askers.ts';
import { tipOf } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { moveAt, NO_MOVES, withoutFirst, type Moves } from './moves.ts';
import { hunterOf, packOf, packSchema, type Hunter } from './pack.ts';
import { isInPlay } from './runners.ts';
import {
  cellSchema,
  directionSchema,
  ghostIdSchema,
  moodSchema,
  routeSchema,
  type ChaseRoom,
  type Ghost,
} from './state.ts';

/** A squad's key is not used again until any answer to it is stale. */
const KEY_FRAMES = 32;

/** A ghost's question: which way on from the end of its fixed moves? The task's key is its id. */
export const questionSchema = t.struct({
  cell: cellSchema,
  heading: directionSchema,
  mood: moodSchema,
});

/** Ghosts of a crowd that are nearest to the same runner, and so mostly share a target. */
export const squadSchema = t.list(t.struct({ id: ghostIdSchema, question: questionSchema }), {
  maxLength: MAX_MARCHERS,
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
export type Squad = Infer<typeof squadSchema>;
export type Briefing = Infer<typeof briefingSchema>;
export type Plan = Infer<typeof planSchema>;

export function brief({ state, world, options }: ChaseRoom): Briefing {
  const prey = [...state.runners.values()].filter(isInPlay);
  return {
    prey: prey.map(({ cell, heading }) => ({ cell, heading })),
    isScattering: isScattering(state),
    pack: options.brain === 'hunter' ? packOf(state, world) : undefined,
  };
}

export function routesDue(room: ChaseRoom): { key: number; input: Question }[] {
  return askersIn(room).loners.map(({ id, question }) => ({ key: id, input: question }));
}

export function huntsDue(room: ChaseRoom): { key: number; input: Hunter }[] {
  if (room.options.brain !== 'hunter') return [];
  return askersIn(room).searchers.map(({ id, ghost }) => ({
    key: id,
    input: hunterOf(room.state, id, ghost),
  }));
}

export function marchesDue(room: ChaseRoom): { key: number; input: Squad }[] {
  const { crowd } = askersIn(room);
  return crowd.length > 0 ? [{ key: room.frame % KEY_FRAMES, input: crowd }] : [];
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
