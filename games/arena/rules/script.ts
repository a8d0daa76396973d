import { Angle, Vec, type Command, type Random } from 'ghostloop';
import type { Grid } from 'ghostloop/pathfinding';
import { isClear } from './floor.ts';
import { aimAlong, angleOfMove, FATAL_WOUNDS, LAST_MOVE, STILL, TILE } from './measures.ts';
import type { ArenaScene, Commands, Fighter } from './state.ts';

const WALKS = Array.from({ length: LAST_MOVE }, (_, index) => index + 1);
const WHIM = 0.1;

/** A scripted player roams, turning where a wall is ahead, and fires at the nearest figure. */
export function roamAndShoot(
  { view, world: { grid } }: ArenaScene,
  random: Random,
): Command<Commands> | undefined {
  const { own } = view;
  if (own === undefined) return undefined;
  const [target] = [...view.others.values()]
    .filter(({ wounds }) => wounds < FATAL_WOUNDS)
    .toSorted((a, b) => Vec.distanceSquared(own, a) - Vec.distanceSquared(own, b));
  const hasAimToChange = target !== undefined || own.isFiring;
  if (hasAimToChange && isWayOpen(grid, own, own.move) && !random.chance(WHIM)) {
    const aim = target ? aimAlong(Angle.towards(own, target)) : own.aim;
    return { name: 'aim', args: { aim, isFiring: target !== undefined, viewAge: view.age } };
  }
  const open = WALKS.filter((move) => isWayOpen(grid, own, move));
  const keepsOn = open.includes(own.move) && !random.chance(2 * WHIM);
  return {
    name: 'move',
    args: { to: keepsOn ? own.move : random.pick(open.length > 0 ? open : WALKS) },
  };
}

function isWayOpen(grid: Grid, own: Fighter, move: number): boolean {
  return move !== STILL && isClear(grid, own, Vec.advance(own, angleOfMove(move), 1.5 * TILE));
}
