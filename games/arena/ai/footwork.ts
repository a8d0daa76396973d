import { Angle, Vec, type ReadonlyVec } from 'ghostloop';
import { cellAt, isClear } from '../rules/floor.ts';
import { angleOfAim, angleOfMove, BODY_RADIUS, SIGHT, STILL, TILE } from '../rules/measures.ts';
import { ownerOf, touches } from '../rules/shots.ts';
import type { Figure } from '../rules/state.ts';
import type { Stance } from './personalities.ts';
import type { Thought } from './thought.ts';
import { moveTowards, openMove } from './ways.ts';

/** A dancer that never missed a step could not be hit. */
const DODGE_CHANCE = 0.4;
const ABOUT_TURN_CHANCE = 0.05;

export function chooseMove(thought: Thought, target: Figure | undefined): number {
  const { stance } = thought.temper;
  const urge = dodge(thought) ?? fetchPickup(thought);
  return urge ?? (target && stance ? fight(thought, target, stance) : search(thought));
}

function dodge(thought: Thought): number | undefined {
  const { view, seat, at, temper, random } = thought;
  if (!temper.dances || !random.chance(DODGE_CHANCE)) return undefined;
  for (const [key, shot] of view.shots) {
    const heading = angleOfAim(shot.aim);
    if (ownerOf(key) === seat || !touches(shot, Vec.advance(shot, heading, SIGHT), at)) continue;
    const side = Angle.difference(heading, Angle.towards(shot, at)) < 0 ? -1 : 1;
    return openMove(thought, heading + side * Angle.QUARTER);
  }
  return undefined;
}

/** It is remembered as a goal too, since the way there may lead out of its sight. */
function fetchPickup(thought: Thought): number | undefined {
  const { view, at, temper, floor, memory } = thought;
  let nearest: ReadonlyVec | undefined;
  let reach = temper.greed;
  for (const index of view.pickups.keys()) {
    const pad = floor.pads[index];
    if (pad === undefined || !Vec.isWithin(at, pad, reach)) continue;
    nearest = pad;
    reach = Vec.distance(at, pad);
  }
  if (nearest === undefined) return undefined;
  memory.goal = cellAt(floor.grid, nearest);
  return moveTowards(thought, memory.goal) || openMove(thought, Angle.towards(at, nearest));
}

function fight(thought: Thought, target: Figure, { nearest, farthest }: Stance): number {
  const { at, temper, floor } = thought;
  const distance = Vec.distance(at, target);
  if (distance > farthest) return moveTowards(thought, cellAt(floor.grid, target));
  const retreat = distance < nearest ? backAway(thought, target) : undefined;
  return retreat ?? (temper.dances || isJostled(thought) ? circle(thought, target) : STILL);
}

/** Never out of sight of its target, for then it would only come looking for it again. */
function backAway(thought: Thought, target: Figure): number | undefined {
  const { at, floor } = thought;
  const move = openMove(thought, Angle.towards(target, at));
  const keepsSight =
    move !== undefined && isClear(floor.grid, target, Vec.advance(at, angleOfMove(move), TILE / 2));
  return keepsSight ? move : undefined;
}

/** Bodies pass through each other, so a crowd that stood still would be drawn as one. */
function isJostled({ view, at }: Thought): boolean {
  for (const figure of view.others.values()) {
    if (Vec.isWithin(at, figure, 2 * BODY_RADIUS)) return true;
  }
  return false;
}

function circle(thought: Thought, target: Figure): number {
  const { at, memory, random } = thought;
  const side = memory.circlesLeft ? -Angle.QUARTER : Angle.QUARTER;
  const move = openMove(thought, Angle.towards(at, target) + side);
  if (move === undefined || random.chance(ABOUT_TURN_CHANCE)) {
    memory.circlesLeft = !memory.circlesLeft;
  }
  return move ?? STILL;
}

/** Goes to where it last saw its target. Finding nobody there, it patrols from pad to pad. */
function search(thought: Thought): number {
  const { memory, floor, random } = thought;
  const move = memory.goal === undefined ? STILL : moveTowards(thought, memory.goal);
  if (move !== STILL) return move;
  memory.target = undefined;
  memory.goal = cellAt(floor.grid, random.pick(floor.pads));
  return moveTowards(thought, memory.goal);
}
