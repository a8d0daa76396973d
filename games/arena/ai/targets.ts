import { Angle, Vec } from 'ghostloop';
import { cellAt } from '../rules/floor.ts';
import { aimAlong, BOT_DELAY_FRAMES, FATAL_WOUNDS, SIGHT } from '../rules/measures.ts';
import { strideOf } from '../rules/movement.ts';
import { SHOT_SPEED } from '../rules/shots.ts';
import type { Aiming, Figure } from '../rules/state.ts';
import type { Thought } from './thought.ts';

/** Added to a bot's squared distance, so that any player in sight comes first. */
const BOT_HANDICAP = 4 * SIGHT * SIGHT;

/** A rival must be half as far off to draw a bot from its target. */
const LOYALTY = 4;

/** Picks the nearest player in sight, or else the nearest bot, and notes where it stands. */
export function chooseTarget({ view, at, memory, temper, floor }: Thought): Figure | undefined {
  let best: number | undefined;
  let least = Infinity;
  for (const [seat, figure] of view.others) {
    if (figure.wounds >= FATAL_WOUNDS) continue;
    const gap = Vec.distanceSquared(at, figure) / (seat === memory.target ? LOYALTY : 1);
    const cost = gap + (figure.kind === 'player' ? 0 : BOT_HANDICAP);
    if (cost >= least) continue;
    best = seat;
    least = cost;
  }
  const target = best === undefined ? undefined : view.others.get(best);
  if (target === undefined) return undefined;
  // Glimpses add up, or two bots that peep round a corner at each other would never fire.
  memory.watched = best === memory.target ? Math.min(temper.patience, memory.watched + 1) : 0;
  memory.target = best;
  if (temper.stance) memory.goal = cellAt(floor.grid, target);
  return target;
}

/** The change to make to the gun, if any. A bot predicts no view, so its shots are judged as things stand. */
export function aimAt(thought: Thought, target: Figure | undefined): Aiming | undefined {
  const { own, at, temper, memory, random } = thought;
  if (target === undefined) {
    return own.isFiring ? { aim: own.aim, isFiring: false, viewAge: 0 } : undefined;
  }
  const distance = Vec.distance(at, target);
  const isFiring =
    memory.watched >= temper.patience && distance <= temper.firingRange && !target.isShielded;
  const leadFrames = BOT_DELAY_FRAMES + (temper.leads ? distance / SHOT_SPEED : 0);
  const mark = Vec.add(target, Vec.scale(strideOf(target.kind, target.move), leadFrames));
  // Only a shot sways: between shots the gun follows its target steadily.
  const isAboutToFire = isFiring && own.reloadFrames < 2 * BOT_DELAY_FRAMES;
  const sway = isAboutToFire ? random.between(-temper.sway, temper.sway) : 0;
  const aim = aimAlong(Angle.towards(at, mark) + sway);
  return aim === own.aim && isFiring === own.isFiring ? undefined : { aim, isFiring, viewAge: 0 };
}
