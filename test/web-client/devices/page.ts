import { onDirection, Preferences, showMatch } from 'ghostloop/client';
import { Synthesizer } from '../../../web-client/sdk/output/synthesizer.ts';

// The script of the page in `browser.test.ts`: a match that stands still, and a drawing that takes notes.
const life = new AbortController();
const preferences = new Preferences();
const seen = { directions: [], insight: [], surface: undefined };
const match = {
  on: () => () => {},
  moment: () => ({ frame: 1, seat: 0 }),
  askForInsight: (isWanted) => seen.insight.push(isWanted),
};
const drawing = {
  start(_match, stage) {
    onDirection(stage, (direction) => seen.directions.push(direction));
    return { draw: ({ context, ...surface }) => (seen.surface = surface) };
  },
};
showMatch(document.querySelector('canvas'), match, drawing, { signal: life.signal, preferences });

/** Half a second of a sound, as the samples of the left and the right. */
async function render(sound, how) {
  const context = new OfflineAudioContext(2, 24_000, 48_000);
  new Synthesizer(context).play(sound, how, () => {});
  const buffer = await context.startRendering();
  return JSON.stringify([0, 1].map((channel) => [...buffer.getChannelData(channel)]));
}

Object.assign(window, { life, preferences, seen, render });
