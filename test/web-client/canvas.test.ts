import { Backdrop, Camera, Hurt } from 'ghostloop/client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const screen = { width: 300, height: 600, pixelRatio: 2 };

describe('a camera', () => {
  test('stands on whole pixels, and says where a cell is on the canvas', () => {
    const camera = new Camera(screen, 59.6, { left: 2.004, top: -1 });
    expect(camera).toMatchObject({ tilePixels: 60, left: 2, right: 12, top: -1, bottom: 19 });
    expect(camera.toScreen({ x: 2, y: 0 })).toEqual({ x: 15, y: 45 });
    expect([10, 11].map((width) => camera.fits({ width, height: 20 }))).toEqual([true, false]);
  });

  test('follows as fast at any frame rate, and starts on its target', () => {
    const origin = { x: 0, y: 0 };
    const target = { x: 8, y: 0 };
    const { x } = Camera.follow(origin, target, 32);
    expect(Camera.follow(Camera.follow(origin, target, 16), target, 16).x).toBeCloseTo(x);
    expect(x).toBeLessThan(4);
    expect(Camera.follow(origin, target, Infinity)).toEqual(target);
  });
});

test('a backdrop keeps all that is on screen however much that is, and forgets what is far behind', () => {
  const sheet = { scale() {}, translate() {} };
  vi.stubGlobal(
    'OffscreenCanvas',
    class {
      getContext = () => sheet;
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const paint = vi.fn();
  const backdrop = new Backdrop({ size: { width: 2000, height: 2000 }, paint });
  const paintsAt = (left) => {
    paint.mockClear();
    const wide = { width: 2560, height: 1280, pixelRatio: 1 };
    backdrop.draw({ drawImage() {} }, new Camera(wide, 4, { left, top: 0 }));
    return paint.mock.calls.length;
  };
  expect([0, 0, 32, 0, 1280, 0].map(paintsAt)).toEqual([200, 0, 10, 0, 200, 160]);
});

test('a hurt shakes for a moment, and never a calm surface', () => {
  const hurt = new Hurt('#ff0000');
  hurt.strike(1000);
  expect(hurt.shake({ timeMs: 1050, isCalm: false })).not.toBe(0);
  expect(hurt.shake({ timeMs: 1050, isCalm: true })).toBe(0);
  expect(hurt.shake({ timeMs: 1400, isCalm: false })).toBe(0);
});
