import { Angle, Vec } from 'ghostloop';
import { stepX, stepY } from 'ghostloop/pathfinding';
import { cellAt, isOpenAt } from '../rules/floor.ts';
import { angleOfMove, moveAlong, STILL, TILE } from '../rules/measures.ts';
import type { Thought } from './thought.ts';

/** The first move of a shortest path, cutting its first corner. `STILL` at the goal. */
export function moveTowards({ finder, floor, at }: Thought, goal: number): number {
  const [first, second = first] = finder.findPath(cellAt(floor.grid, at), goal, 2) ?? [];
  if (first === undefined || second === undefined) return STILL;
  return moveAlong(Angle.of({ x: stepX(first) + stepX(second), y: stepY(first) + stepY(second) }));
}

/** The move nearest to `angle`, unless a wall is just ahead there. */
export function openMove({ floor, at }: Thought, angle: number): number | undefined {
  const move = moveAlong(angle);
  const { x, y } = Vec.advance(at, angleOfMove(move), 0.75 * TILE);
  return isOpenAt(floor.grid, x, y) ? move : undefined;
}
