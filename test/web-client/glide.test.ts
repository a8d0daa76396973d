import { expect, test } from 'vitest';
import { Glide, type Moment } from '../../web-client/sdk/index.ts';

type Shown = Moment<number, undefined, undefined>;

/** A figure that runs one unit a frame, from `start`. */
function predictionFrom(start: number) {
  const prediction = {
    at(at: number): Shown {
      const frame = Math.floor(at);
      const scene = { frame, seat: 0, options: undefined, world: undefined, prediction };
      return { ...scene, view: start + frame, next: start + frame + 1, fraction: at - frame };
    },
  };
  return prediction;
}

function watcher() {
  const glide = new Glide({
    longestGlide: 10,
    locate: ({ view, fraction }: Shown) => ({ x: view + fraction, y: 0 }),
  });
  return (prediction: ReturnType<typeof predictionFrom>, timeMs: number, frame = timeMs / 50) => {
    glide.advance(prediction.at(frame), timeMs);
    glide.place(0);
    return (glide.place(0)?.x ?? NaN) - frame;
  };
}

test('movement that was foreseen is not delayed', () => {
  const draw = watcher();
  expect([0, 25, 50, 75].map((timeMs) => draw(predictionFrom(3), timeMs))).toEqual([3, 3, 3, 3]);
});

test('a correction starts where the figure was, never hurries, and ends', () => {
  const draw = watcher();
  const corrected = predictionFrom(8);
  draw(predictionFrom(0), 0);
  const offsets = Array.from({ length: 30 }, (_, drawn) => draw(corrected, 25 * (drawn + 1)));
  const strides = offsets.slice(1).map((offset, index) => offset - (offsets[index] ?? NaN));
  expect([offsets[0], offsets.at(-1)]).toEqual([0, 8]);
  expect(Math.min(...strides)).toBe(0);
  expect(Math.max(...strides)).toBeCloseTo(1);
});

test.each([
  { name: 'a respawn', start: 11, timeMs: 25, frame: 0.5 },
  { name: 'a hidden tab', start: 4, timeMs: 500, frame: 10 },
  { name: 'a reconnection', start: 4, timeMs: 25, frame: 100 },
])('$name is a jump', ({ start, timeMs, frame }) => {
  const draw = watcher();
  draw(predictionFrom(0), 0);
  expect(draw(predictionFrom(start), timeMs, frame)).toBe(start);
});
