import { Paint, type Surface } from 'ghostloop/client';
import { fullLifeOf, lifeOf } from '../../rules/bout.ts';
import { nameOf } from '../../rules/genes.ts';
import { RING, TILE } from '../../rules/measures.ts';
import type { Corner, Fight, Move } from '../../rules/state.ts';
import { BARN, CREAM, GOLD, INK, ROSE, SAND } from '../art/palette.ts';
import { at, gauge, line, oval, shape } from '../art/strokes.ts';
import { STRIKE, tellingOf, type Telling } from '../telling.ts';
import { titled } from '../wording.ts';
import { paintCreature } from './creature.ts';
import type { Prop } from './place.ts';

export const CENTER = { x: RING.x / TILE, y: RING.y / TILE };
const RADIUS = RING.radius / TILE;

/** At the height of a move: how far a pipling goes towards the other and up, and how it leans. */
const LUNGES: Readonly<Record<Move, { ahead: number; up: number; radians: number }>> = {
  charge: { ahead: 0.7, up: 0, radians: 0.4 },
  dodge: { ahead: -0.25, up: 0.6, radians: -0.4 },
  trick: { ahead: 0.3, up: 0.25, radians: 0.9 },
};

export function paintRing({ context }: Surface): void {
  const edge = oval(CENTER.x, CENTER.y, RADIUS, 0.75 * RADIUS);
  shape(context, edge, SAND, 0);
  line(context, edge, INK, 0.2);
  line(context, edge, CREAM, 0.12);
  context.save();
  context.setLineDash([0.2, 0.45]);
  line(context, edge, BARN, 0.12);
  context.restore();
}

export function fighters(surface: Surface, fight: Fight | undefined, nowMs: number): Prop[] {
  if (fight === undefined) return [];
  return [fight.challenger, fight.rival].map((corner, index) => {
    const facing = index === 0 ? 1 : -1;
    return {
      x: CENTER.x - 0.95 * facing,
      y: CENTER.y + 0.45,
      paint: () => paintFighter(surface, fight, corner, facing, nowMs),
    };
  });
}

function paintFighter(
  surface: Surface,
  fight: Fight,
  corner: Corner,
  facing: number,
  nowMs: number,
): void {
  const { context, isCalm } = surface;
  const { pipling, moves } = corner;
  if (pipling === undefined)
    return Paint.write(context, '?', { x: 0, y: -0.5, size: 0.8, color: CREAM });
  const telling = tellingOf(fight, nowMs);
  const move = moves[telling.round ?? -1];
  const life = corner.life[telling.struck] ?? lifeOf(pipling, nowMs);
  context.save();
  if (move && !isCalm) {
    const { ahead, up, radians } = LUNGES[move];
    const height = Math.max(0, 1 - 5 * Math.abs(telling.share - STRIKE));
    context.translate(facing * ahead * height, -up * height);
    context.rotate(facing * radians * height);
  }
  paintCreature(surface, life === 0 ? { ...pipling, sproutsAtMs: 0 } : pipling, nowMs, facing);
  context.restore();
  at(context, { x: 0, y: 0.25 }, 1.1, () => gauge(context, life / fullLifeOf(pipling), ROSE));
  Paint.write(context, nameOf(pipling), { x: 0, y: 0.55, size: 0.24, color: CREAM });
  const caption = captionOf(fight, corner, telling);
  Paint.write(context, caption, { x: 0, y: -1.5, size: 0.32, color: GOLD });
  const blow = (corner.life[telling.struck - 1] ?? life) - life;
  if (move && telling.share >= STRIKE)
    Paint.write(context, `−${blow}`, { x: -0.6 * facing, y: -0.9, size: 0.36, color: ROSE });
}

function captionOf(fight: Fight, { seat, moves, hasChosen }: Corner, telling: Telling): string {
  if (fight.stage === 'choosing') return hasChosen ? 'Ready' : 'Thinking';
  if (telling.isTold) return fight.winner === seat ? 'Winner!' : '';
  return titled(moves[telling.round ?? -1] ?? '');
}
