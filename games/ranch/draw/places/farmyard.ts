import { Paint, type Point, type Surface } from 'ghostloop/client';
import { nameOf } from '../../rules/genes.ts';
import { conditionOf, isSeed } from '../../rules/life.ts';
import { CROPS, FULL, PLOTS } from '../../rules/measures.ts';
import type { Farm, Pipling } from '../../rules/save.ts';
import { timeOf } from '../../rules/state.ts';
import { paintCrop } from '../art/crops.ts';
import { CREAM, GOLD, MEADOW, SOIL } from '../art/palette.ts';
import { paintBarn, paintFence, paintSignpost, paintTree } from '../art/scenery.ts';
import { at, gauge, line, oval, shape } from '../art/strokes.ts';
import { paintCreature } from './creature.ts';
import type { Place, Prop } from './place.ts';

const YARD = { x: 0, y: 0, width: 9, height: 9.2 };
const PADDOCK = { top: 2.5, bottom: 6.7 };
const PIPLING_SIZE = 1.25;

/** The paddock fills from its middle. */
const HAUNTS: readonly Point[] = [
  { x: 3.2, y: 4.1 },
  { x: 5.8, y: 5.7 },
  { x: 7.1, y: 4 },
  { x: 1.9, y: 5.7 },
  { x: 5.1, y: 3.9 },
  { x: 3.9, y: 5.8 },
];

export const farmyard: Place = {
  focus: () => YARD,

  paintGround({ context }) {
    shape(context, `M.5 ${PADDOCK.top}h8V${PADDOCK.bottom}h-8z`, MEADOW, 0);
  },

  props(surface, scene) {
    const { context } = surface;
    const { own, farmers } = scene.view;
    const nowMs = timeOf(scene);
    const herd = own?.herd ?? [...farmers.values()].flatMap((farmer) => farmer.herd);
    return [
      { x: 1.9, y: 2.15, paint: () => paintBarn(context) },
      { x: 4.6, y: 2, paint: () => paintTree(context) },
      {
        x: 7.4,
        y: 1.8,
        paint: () => paintSignpost(context, 'Market'),
        target: { kind: 'signpost' },
        reach: { x: 1, y: 0.7 },
      },
      ...[PADDOCK.top, PADDOCK.bottom].map((y) => ({
        x: 0.5,
        y,
        paint: () => paintFence(context, 8),
      })),
      ...herd.map((pipling, index) => grazer(surface, pipling, index, nowMs)),
      ...Array.from({ length: PLOTS }, (_, plot): Prop => ({
        x: 1.35 + 2.1 * plot,
        y: 8.5,
        paint: () => paintPlot(surface, own?.plots[plot], nowMs),
        target: { kind: 'plot', plot },
        reach: { x: 1, y: 0.9 },
      })),
    ];
  },
};

function grazer(surface: Surface, pipling: Pipling, index: number, nowMs: number): Prop {
  const { context, timeMs, isCalm } = surface;
  const { x = 0, y = 0 } = HAUNTS[index % HAUNTS.length] ?? {};
  const phase = (pipling.id % 7) + (isCalm || isSeed(pipling) ? 0 : timeMs / 3100);
  const isHungry = !isSeed(pipling) && conditionOf(pipling, nowMs).belly < FULL / 5;
  return {
    x: x + 0.45 * Math.sin(phase),
    y: y + 0.12 * Math.sin(1.7 * phase),
    target: { kind: 'pipling', id: pipling.id },
    reach: { x: 0.8, y: 0.85 },
    paint() {
      const facing = Math.cos(phase) < 0 ? -1 : 1;
      at(context, { x: 0, y: 0 }, PIPLING_SIZE, () =>
        paintCreature(surface, pipling, nowMs, facing),
      );
      Paint.write(context, nameOf(pipling), { x: 0, y: 0.3, size: 0.28, color: CREAM });
      if (!isHungry) return;
      shape(context, oval(0.75, -1.3, 0.32), CREAM);
      at(context, { x: 0.75, y: -1.08 }, 0.45, () => paintCrop(context, 'radish'));
    },
  };
}

function paintPlot(surface: Surface, bed: Farm['plots'][number], nowMs: number): void {
  const { context, timeMs, isCalm } = surface;
  shape(context, 'M-.7-1.25h1.4q.2 0 .2.2v1.1q0 .2-.2.2h-1.4q-.2 0-.2-.2v-1.1q0-.2.2-.2z', SOIL);
  line(context, 'M-.6-.9h1.2M-.6-.5h1.2M-.6-.1h1.2', '#69422c', 0.09);
  if (bed === undefined) return line(context, 'M-.2-.5h.4M0-.7v.4', `${CREAM}a0`, 0.09);
  const ripeness = Math.min(1, 1 - (bed.ripeAtMs - nowMs) / CROPS[bed.crop].ripeningMs);
  const isRipe = ripeness === 1;
  const bob = isRipe && !isCalm ? 0.06 * Math.sin(timeMs / 220) : 0;
  if (isRipe) at(context, { x: 0, y: -0.6 }, 1, () => Paint.glow(context, GOLD, 1.2, 0.9));
  at(context, { x: 0, y: bob - 0.1 }, isRipe ? 1.2 : 0.35 + 0.55 * ripeness, () =>
    paintCrop(context, bed.crop),
  );
  if (!isRipe) at(context, { x: 0, y: 0.25 }, 1.2, () => gauge(context, ripeness, MEADOW));
}
