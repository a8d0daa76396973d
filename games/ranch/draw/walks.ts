import type { Point, Stage } from 'ghostloop/client';
import { SQUARE, STALL, TILE } from '../rules/measures.ts';
import { placeOn } from '../rules/walking.ts';
import type { RanchMatch } from './tray/panel.ts';

const STEP = 2 * TILE;
/** A key that is held sends a walk this often, which is before the last one ends. */
const REPEAT_MS = 500;

const KEEPS_ARROWS = 'input, textarea, select, dialog';

const HEADINGS = new Map<string, Point>([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);

/** To the nearest place on the paving. */
export function walkTo(match: RanchMatch, { x, y }: Point): void {
  const within = (value: number, least: number, most: number): number =>
    Math.round(Math.max(least, Math.min(most, value)));
  match.send('walk', {
    x: within(x, TILE, SQUARE.width - TILE),
    y: within(y, STALL.y + TILE, SQUARE.height - TILE / 2),
  });
}

export function walkByKeys(match: RanchMatch, { signal }: Stage): void {
  let sentAtMs = 0;
  const press = ({ key, repeat, target, timeStamp }: KeyboardEvent): void => {
    const isElsewhere = target instanceof Element && target.closest(KEEPS_ARROWS) !== null;
    const [heading, moment] = [HEADINGS.get(key), match.moment()];
    const own = moment?.view.farmers.get(match.seat);
    if (!heading || !moment || !own || isElsewhere) return;
    if (repeat && timeStamp - sentAtMs < REPEAT_MS) return;
    sentAtMs = timeStamp;
    const { x, y } = placeOn(own.walk, moment.frame);
    walkTo(match, { x: x + STEP * heading.x, y: y + STEP * heading.y });
  };
  addEventListener('keydown', press, { signal });
}
