import { h, render } from 'preact';
import { act } from 'preact/test-utils';
import { expect, onTestFinished, test, vi } from 'vitest';
import { useLoad } from '../../web-client/app/parts/use-load.ts';

test('a load that is slower than its refresh is still shown, and then refreshed', async () => {
  vi.useFakeTimers();
  vi.stubGlobal('document', { hidden: false });
  const root = { childNodes: [] };
  onTestFinished(() => {
    render(null, root);
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  let calls = 0;
  const shown = new Set();
  const load = () => new Promise((resolve) => setTimeout(resolve, 2500, ++calls));
  const Screen = () => void shown.add(useLoad(load, [], 2000).value);

  await act(() => render(h(Screen), root));
  for (let second = 0; second < 8; second++) await act(() => vi.advanceTimersByTimeAsync(1000));
  expect([...shown]).toEqual([undefined, 1, 2]);
});
