import type { Random } from 'ghostloop';
import { advance } from '../rules/board.ts';
import { fleeingTurn } from '../rules/fleeing.ts';
import { isInPlay } from '../rules/runners.ts';
import type { ChaseScene } from '../rules/state.ts';

/** A bot that never looked away would never be caught, and would leave the players no pellets. */
const DREAM_CHANCE = 0.04;
const LEAST_DREAM_THOUGHTS = 2;
const MOST_DREAM_THOUGHTS = 6;

/** Plays as the careful scripted player does, between daydreams. */
export function playRunner(
  scene: ChaseScene,
  memory: { dreamThoughts: number },
  random: Random,
): { name: 'turn'; args: { to: number } }[] {
  const runner = scene.view.runners.get(scene.seat);
  if (runner === undefined || !isInPlay(runner)) return [];
  if (memory.dreamThoughts > 0) {
    memory.dreamThoughts--;
    return [];
  }
  if (random.chance(DREAM_CHANCE)) {
    memory.dreamThoughts = random.between(LEAST_DREAM_THOUGHTS, MOST_DREAM_THOUGHTS);
  }
  // One more frame runs before the turn applies.
  advance(scene.view, scene.world);
  const to = fleeingTurn(scene, random);
  return to === undefined || to === runner.wish ? [] : [{ name: 'turn', args: { to } }];
}
