import { onDirection, type Point, type Stage } from 'ghostloop/client';
import { stepX, stepY } from 'ghostloop/pathfinding';
import { SQUARE, STALL, TILE } from '../rules/measures.ts';
import { placeOn } from '../rules/walking.ts';
import type { RanchMatch } from './tray/panel.ts';

/** To the nearest place on the paving. */
export function walkTo(match: RanchMatch, { x, y }: Point): void {
  const within = (value: number, least: number, most: number): number =>
    Math.round(Math.max(least, Math.min(most, value)));
  match.send('walk', {
    x: within(x, TILE, SQUARE.width - TILE),
    y: within(y, STALL.y + TILE, SQUARE.height - TILE / 2),
  });
}

/** A swipe, a key or a gamepad sends the farmer that way, as far as the paving goes. */
export function walkByDirections(match: RanchMatch, stage: Stage): void {
  onDirection(stage, (direction) => {
    const moment = match.moment();
    const own = moment?.view.farmers.get(match.seat);
    if (!moment || !own) return;
    const { x, y } = placeOn(own.walk, moment.frame);
    walkTo(match, {
      x: x + SQUARE.width * stepX(direction),
      y: y + SQUARE.height * stepY(direction),
    });
  });
}
