import { createSpeaker, defineDrawing, onDirection, vibrate } from 'ghostloop/client';
import { stepX, stepY } from 'ghostloop/pathfinding';
import rules, { FRAMES, SIZE, type Spot } from './rules.ts';
import { COATS, drawBear, drawBee, drawMeadow, drawPot, MARGIN } from './sprites.ts';

const TAP_PIXELS = 12;
const HALF_LIFE_MS = 45;
const LONGEST_GLIDE = 30;

const onMeadow = (value: number) => Math.max(0, Math.min(SIZE, Math.round(value)));

/** Centres the meadow on a screen: its corner in pixels, and the pixels to one of its units. */
function fit(width: number, height: number) {
  const scale = Math.min(width, height) / (SIZE + 2 * MARGIN);
  return { scale, left: (width - SIZE * scale) / 2, top: (height - SIZE * scale) / 2 };
}

function onTap(element: HTMLElement, signal: AbortSignal, listener: (spot: Spot) => void) {
  let down = { x: 0, y: 0 };
  const press = ({ x, y, isPrimary }: PointerEvent) => {
    if (isPrimary) down = { x, y };
  };
  const lift = ({ x, y, isPrimary }: PointerEvent) => {
    if (!isPrimary || Math.hypot(x - down.x, y - down.y) > TAP_PIXELS) return;
    const box = element.getBoundingClientRect();
    const { scale, left, top } = fit(box.width, box.height);
    listener({ x: onMeadow((x - box.x - left) / scale), y: onMeadow((y - box.y - top) / scale) });
  };
  element.addEventListener('pointerdown', press, { signal });
  element.addEventListener('pointerup', lift, { signal });
}

/** Views come ten times a second, so each figure eases towards its place. */
function createEasing() {
  const shown = new Map<string, Spot & { timeMs: number }>();
  return (name: string, to: Spot, timeMs: number): Spot => {
    const from = shown.get(name) ?? { ...to, timeMs };
    const isJump = Math.hypot(to.x - from.x, to.y - from.y) > LONGEST_GLIDE;
    const lag = isJump ? 0 : 0.5 ** ((timeMs - from.timeMs) / HALF_LIFE_MS);
    const at = { x: to.x + (from.x - to.x) * lag, y: to.y + (from.y - to.y) * lag, timeMs };
    shown.set(name, at);
    return at;
  };
}

export default defineDrawing(rules, {
  hint: 'Tap, swipe or use the arrow keys. Gather honey: the bees hunt whoever has most.',
  switches: ['pad'],
  start(match, stage) {
    const speaker = createSpeaker(stage);
    const ease = createEasing();
    let own: Spot = { x: 0, y: 0 };
    onTap(stage.element, stage.signal, (goal) => match.send('walk', goal));
    onDirection(stage, (direction) => {
      const [x, y] = [own.x + stepX(direction) * SIZE, own.y + stepY(direction) * SIZE];
      match.send('walk', { x: onMeadow(x), y: onMeadow(y) });
    });
    return {
      draw({ context, width, height, timeMs, isCalm }, { view, seat }) {
        own = view.bears.get(seat)?.at ?? own;
        const { scale, left, top } = fit(width, height);
        const seconds = isCalm ? 0 : timeMs / 1000;
        context.clearRect(0, 0, width, height);
        context.save();
        context.translate(left, top);
        context.scale(scale, scale);
        drawMeadow(context);
        drawPot(context, view.pot, seconds);
        for (const [each, { at }] of view.bears)
          drawBear(context, ease(`bear ${each}`, at, timeMs), each, each === seat);
        for (const [rank, at] of view.bees.entries())
          drawBee(context, ease(`bee ${rank}`, at, timeMs), seconds + rank);
        context.restore();
      },
      confirmed(before, { view, seat }) {
        const gain = (view.bears.get(seat)?.honey ?? 0) - (before.view.bears.get(seat)?.honey ?? 0);
        if (gain > 0) speaker.play([{ wave: 'sine', hertz: 660, toHertz: 990, durationMs: 120 }]);
        if (gain >= 0) return;
        speaker.play([{ wave: 'sawtooth', hertz: 220, toHertz: 90, durationMs: 300 }]);
        vibrate(stage, 80);
      },
    };
  },
  readouts: ({ view, seat, frame }) => [
    { label: 'Time', value: `${Math.max(0, Math.ceil((FRAMES - frame) / rules.frameRate))}` },
    ...[...view.bears].map(([each, { honey }]) => ({
      label: each === seat ? 'You' : `P${each + 1}`,
      value: `${honey}`,
      color: COATS[each],
    })),
  ],
  verdict({ view, seat }) {
    const most = Math.max(0, ...[...view.bears.values()].map(({ honey }) => honey));
    return view.bears.get(seat)?.honey === most ? 'Top bear!' : `The top bear kept ${most}.`;
  },
});
