import { Vec } from 'ghostloop';
import { Paint, type Point, type Surface } from 'ghostloop/client';
import { cornerOf } from '../../rules/goods.ts';
import { RING, SQUARE, STALL, TILE } from '../../rules/measures.ts';
import { timeOf, type Farmer, type RanchScene } from '../../rules/state.ts';
import { paintFarmer } from '../art/farmer.ts';
import { CREAM, GOLD } from '../art/palette.ts';
import { paintSignpost, paintStall, paintTree } from '../art/scenery.ts';
import { at, line, oval, shadow, shape } from '../art/strokes.ts';
import { farmerNameOf } from '../wording.ts';
import { paintCreature } from './creature.ts';
import type { Area, Place, Prop, Shown } from './place.ts';
import { CENTER, fighters, paintRing } from './ring.ts';
import { Strollers, type Stroller } from './strollers.ts';

const WHOLE = { x: 0, y: 0, width: SQUARE.width / TILE, height: SQUARE.height / TILE };
const RINGSIDE = { x: CENTER.x - 3.7, y: CENTER.y - 2.3, width: 7.4, height: 4.2 };
const PAVING = 'M1.4 1.2h6.2q1 0 1 1v8.4q0 1-1 1H1.4q-1 0-1-1V2.2q0-1 1-1z';
const TREES: readonly Point[] = [
  { x: 0.9, y: 2 },
  { x: 9.9, y: 3 },
  { x: -1.3, y: 6 },
  { x: 10.3, y: 8.5 },
];
const COBBLES = Array.from({ length: 34 }, (_, index) => Paint.scatter(index))
  .map(({ x, y }) => oval(1 + 7 * x, 2.4 + 8.6 * y, 0.2, 0.11))
  .join('');

const inTiles = ({ x, y }: Point): Point => ({ x: x / TILE, y: y / TILE });

export class Square implements Place {
  readonly #strollers = new Strollers();

  focus({ view: { fight }, seat }: RanchScene): Area {
    return fight?.stage !== 'asked' && cornerOf(fight, seat) ? RINGSIDE : WHOLE;
  }

  paintGround(surface: Surface, { view, seat }: Shown): void {
    const { context } = surface;
    shape(context, PAVING, '#dcc391', 0);
    shape(context, COBBLES, '#cdb27c', 0);
    paintRing(surface);
    const goal = view.farmers.get(seat)?.walk.to;
    if (goal)
      at(context, inTiles(goal), 1, () => line(context, oval(0, 0, 0.42, 0.18), CREAM, 0.07));
  }

  props(surface: Surface, scene: Shown): Prop[] {
    const { context, timeMs } = surface;
    const strollers = this.#strollers.advance(scene, timeMs);
    return [
      ...TREES.map((tree) => ({ ...tree, paint: () => paintTree(context) })),
      {
        ...inTiles(STALL),
        paint: () => paintStall(context),
        target: { kind: 'stall' },
        reach: { x: 1.8, y: 1 },
      },
      {
        x: 7.7,
        y: 2,
        paint: () => paintSignpost(context, 'Farm'),
        target: { kind: 'signpost' },
        reach: { x: 0.9, y: 0.6 },
      },
      ...fighters(surface, scene.view.fight, timeOf(scene)),
      ...[...scene.view.farmers].flatMap(([seat, farmer]) => {
        const stroller = strollers.get(seat);
        return stroller ? [walker(surface, scene, seat, farmer, stroller)] : [];
      }),
    ];
  }
}

function hidesRing(stroller: Point): boolean {
  return Vec.isWithin(stroller, { x: RING.x, y: RING.y + TILE / 2 }, RING.radius + TILE / 4);
}

function walker(
  surface: Surface,
  scene: RanchScene,
  seat: number,
  { isBot, isAway, herd }: Farmer,
  stroller: Stroller,
): Prop {
  const { context, timeMs } = surface;
  const { own, fight } = scene.view;
  const isOwn = seat === scene.seat;
  const isFighting = cornerOf(fight, seat)?.pipling !== undefined;
  const pet = isFighting ? undefined : (isOwn ? own?.herd : herd)?.[0];
  const place = inTiles(stroller);
  const facing =
    isFighting && !stroller.isWalking ? Math.sign(CENTER.x - place.x) || 1 : stroller.facing;
  const stride = stroller.isWalking ? Math.sin(timeMs / 85) : 0;
  const paint = (): void => {
    if (isAway && !isBot) context.globalAlpha = 0.5;
    if (fight && !isFighting && !isOwn && hidesRing(stroller)) context.globalAlpha = 0.2;
    if (pet)
      at(context, { x: -0.65 * facing, y: -0.05 }, 0.6, () =>
        paintCreature(surface, pet, timeOf(scene), facing),
      );
    shadow(context, 0.36);
    const name = { x: 0, y: -1.65, size: 0.3, color: isOwn ? GOLD : CREAM, maxWidth: 2.2 };
    Paint.write(context, isOwn ? 'You' : farmerNameOf(scene, seat), name);
    context.scale(facing, 1);
    paintFarmer(context, { seat, isBot, stride });
  };
  if (isOwn) return { ...place, paint };
  return { ...place, paint, target: { kind: 'farmer', seat }, reach: { x: 0.6, y: 0.85 } };
}
