import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ScriptedPlayer, Tally } from '../../cli/load/scripted-player.ts';

test('a pause is the time past a promised rest, and none if a view comes sooner', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const [match, tally] = [new EventEmitter(), new Tally()];
  Reflect.construct(ScriptedPlayer, [match, { rules: { frameRate: 20 } }, tally]);
  const view = (afterMs: number, epoch: number, nextWithinFrames: number) => {
    vi.advanceTimersByTime(afterMs);
    match.emit('view', { frame: 0, epoch, nextWithinFrames });
  };
  view(0, 1, 1200);
  view(10_000, 2, 22);
  view(1300, 3, 2);
  expect(tally).toMatchObject({ masterChangePausesMs: [0, 300], longestPauseMs: 300 });
});
