import { describe, expect, it } from 'vitest';
import { DeviceCheck } from '../../../web-client/sdk/checks/device-check.ts';
import { linkQualityOf } from '../../../web-client/sdk/checks/link-quality.ts';

const FULL = 'full Infinity';
const LOW = 'low Infinity';

/** The qualities that a device goes through. `cost` gives a frame's gap and work at a quality. */
function qualitiesOf(cost, hardware = {}) {
  const check = new DeviceCheck(hardware);
  const seen: string[] = [];
  for (let timeMs = 0, frame = 0; timeMs < 300_000; frame++) {
    const { effects, maxPixelRatio } = check.quality;
    if (seen.at(-1) !== `${effects} ${maxPixelRatio}`) seen.push(`${effects} ${maxPixelRatio}`);
    const [gapMs, workMs] = cost({ isFull: effects === 'full', maxPixelRatio, frame, timeMs });
    timeMs += gapMs;
    check.drew(timeMs, workMs);
  }
  return seen;
}

describe('the device check', () => {
  it.each([
    ['draws at 120 Hz', () => [8.3, 2]],
    ['saves power at 30 Hz', () => [33.4, 5]],
    ['hitches now and then', ({ frame }) => (frame % 20 ? [16.7, 2] : [200, 190])],
    ['draws once a second in a hidden tab', ({ frame }) => [frame > 100 ? 1000 : 16.7, 2]],
    ['is slow for one second', ({ timeMs }) => (timeMs < 1000 ? [80, 70] : [16.7, 2])],
  ])('leaves alone a device that %s', (_name, cost) => {
    expect(qualitiesOf(cost)).toEqual([FULL]);
  });

  it('lowers only the effects for a slow script', () => {
    expect(qualitiesOf(({ isFull }) => [16.7, isFull ? 14 : 10])).toEqual([FULL, LOW]);
  });

  it('lowers the pixel ratio for a slow GPU, no further than it must', () => {
    const seen = qualitiesOf(({ maxPixelRatio }) => [maxPixelRatio > 1.5 ? 66 : 33, 9]);
    expect(seen).toEqual([FULL, LOW, 'low 1.5']);
  });

  it('lowers everything for a device whose frames take most of a second', () => {
    expect(qualitiesOf(() => [700, 690]).at(-1)).toBe('low 1');
  });

  it('gives the sharpness back if fewer pixels win nothing', () => {
    expect(qualitiesOf(() => [50, 5])).toEqual([FULL, LOW, 'low 1.5', 'low 1', LOW]);
  });

  it.each([{ hardwareConcurrency: 2 }, { hardwareConcurrency: 8, deviceMemory: 1 }])(
    'starts low on %o, until measuring shows better',
    (hardware) => {
      expect(qualitiesOf(() => [16.7, 2], hardware)).toEqual([LOW, FULL]);
    },
  );

  it('tries ever more seldom a quality that was too much', () => {
    const seen = qualitiesOf(({ isFull }) => [16.7, isFull ? 12 : 2]);
    expect(seen).toEqual([FULL, LOW, FULL, LOW, FULL, LOW, FULL, LOW]);
  });
});

describe('the link', () => {
  it.each([
    [{ name: 'playing' }, 100.4, 'good'],
    [{ name: 'playing' }, 350, 'fair'],
    [{ name: 'playing' }, 600, 'poor'],
    [{ name: 'waiting' }, 100, 'poor'],
    [{ name: 'reconnecting' }, 100, 'lost'],
    [{ name: 'ended', code: 'unreachable' }, 100, 'lost'],
    [{ name: 'ended', code: 'finished' }, 100, 'good'],
  ])('that is %o at %d ms is %s', (status, roundTripMs, grade) => {
    expect(linkQualityOf({ status, statistics: { roundTripMs } })).toEqual({
      grade,
      roundTripMs: Math.floor(roundTripMs),
    });
  });
});
