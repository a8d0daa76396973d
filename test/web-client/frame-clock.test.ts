import { expect, test } from 'vitest';
import { FrameClock } from '../../web-client/sdk/wire/frame-clock.ts';

const FRAME_MS = 50;

/** The lead after messages that took these many frames to reach the master. */
function leadAfter(trips: number[]) {
  const clock = new FrameClock(FRAME_MS);
  clock.sawView(0, 0);
  for (const [sentOn, frames] of trips.entries())
    clock.sawEcho(sentOn * FRAME_MS, sentOn + 1 + frames);
  return clock.leadFrames;
}

test('the lead covers all but the slowest tenth of the messages', () => {
  expect(leadAfter([...Array(16).fill(4), 5, 5, 5, 6])).toBe(5.25);
});

test('a cold start among the first messages does not throw the clock ahead', () => {
  expect(leadAfter([4, 16])).toBe(7.25);
  expect(leadAfter([16, 4, 17, 4, 5])).toBe(8.25);
});

test('a link that is always slow gets its whole lead', () => {
  expect(leadAfter([30, 31, 30])).toBe(31.25);
});
