import { describe, expect, it, vi } from 'vitest';
import { inTurn } from '../../../web-client/sdk/index.ts';
import { vibrate } from '../../../web-client/sdk/output/vibrate.ts';
import { keepAwake } from '../../../web-client/sdk/output/wake-lock.ts';
import { fakePage } from './fake-page.ts';

const BEEP = [{ wave: 'sine', hertz: 440, durationMs: 100 }];

/** Takes any call or setting, as an audio node or one of its parameters. */
const anyNode = () => new Proxy(anyNode, { get: anyNode, set: () => true });

async function speakingPage(navigator = {}) {
  const contexts = [];
  const notes = [];
  class AudioContext {
    state = 'suspended';
    currentTime = 0;
    isStuck = false;
    createGain = anyNode;
    createStereoPanner = anyNode;
    createDynamicsCompressor = anyNode;
    constructor() {
      contexts.push(this);
    }
    createOscillator() {
      const note = { frequency: anyNode(), connect: anyNode, start: vi.fn(), stop: vi.fn() };
      notes.push(note);
      return note;
    }
    become(state: string) {
      this.state = state;
      this.onstatechange?.();
    }
    resume = async () => this.isStuck || this.become('running');
    close = async () => this.become('closed');
  }
  vi.resetModules();
  const { createSpeaker } = await import('../../../web-client/sdk/output/speaker.ts');
  const page = fakePage({ AudioContext, navigator });
  const speaker = createSpeaker(page.stage);
  const isHeard = () => {
    const before = notes.length;
    speaker.play(BEEP);
    return notes.length > before;
  };
  // A note is told when to stop as it starts, and again only if it is cut short.
  const sounding = () => notes.filter(({ stop }) => stop.mock.calls.length === 1);
  return { ...page, contexts, notes, speaker, createSpeaker, isHeard, sounding };
}

describe('a speaker', () => {
  it.each(['pointerup', 'touchend', 'keydown'])('drops sounds until a %s', async (gesture) => {
    const { isHeard, fire, notes, contexts } = await speakingPage();
    expect([isHeard(), contexts.length]).toEqual([false, 0]);
    fire(gesture);
    expect(notes).toEqual([]);
    expect(isHeard()).toBe(true);
  });

  it('starts at once after an earlier tap, and shares its context', async () => {
    const page = await speakingPage({ userActivation: { hasBeenActive: true } });
    page.createSpeaker(page.stage);
    expect([page.isHeard(), page.contexts.length]).toEqual([true, 1]);
  });

  it.each(['interrupted', 'suspended', 'closed'])(
    'comes back from being %s, with nothing left over',
    async (state) => {
      const { isHeard, fire, contexts, sounding } = await speakingPage();
      fire('click');
      isHeard();
      contexts[0].become(state);
      expect(isHeard()).toBe(false);
      fire('click');
      expect(sounding()).toEqual([]);
      expect(isHeard()).toBe(true);
    },
  );

  it('replaces a context that will not resume, but not within one tap', async () => {
    const { isHeard, fire, contexts } = await speakingPage();
    fire('click');
    contexts[0].isStuck = true;
    contexts[0].become('interrupted');
    for (const name of ['pointerup', 'touchend', 'click']) fire(name);
    expect(contexts).toHaveLength(1);
    vi.advanceTimersByTime(1500);
    fire('click');
    expect(contexts.map(({ state }) => state)).toEqual(['closed', 'running']);
    expect(isHeard()).toBe(true);
  });

  it.each([
    ['the page is hidden', (page, isQuiet) => page.setHidden(isQuiet)],
    ['its switch is off', (page, isQuiet) => page.preferences.set('sound', !isQuiet)],
  ])('falls silent while %s', async (_name, setQuiet) => {
    const page = await speakingPage();
    page.fire('click');
    page.isHeard();
    setQuiet(page, true);
    expect([page.isHeard(), page.sounding()]).toEqual([false, []]);
    setQuiet(page, false);
    expect(page.isHeard()).toBe(true);
  });

  it('keeps only the newest eight sounds', async () => {
    const { isHeard, fire, notes, sounding } = await speakingPage();
    fire('click');
    for (let count = 0; count < 100; count++) isHeard();
    expect(sounding().map((note) => notes.indexOf(note))).toEqual([92, 93, 94, 95, 96, 97, 98, 99]);
  });

  it('names what is wrong with a sound, even one that would be dropped', async () => {
    const { speaker } = await speakingPage();
    expect(() => speaker.play([{ ...BEEP[0], hertz: NaN }])).toThrow('hertz is NaN');
    expect(() => speaker.play(BEEP, { pan: 1 / 0 })).toThrow('pan is Infinity');
    expect(() => speaker.play(Array(65).fill(BEEP[0]))).toThrow('64 at most');
  });

  it('is silent in a browser with no Web Audio', async () => {
    const { fire, isHeard } = await speakingPage();
    vi.stubGlobal('AudioContext', undefined);
    fire('click');
    expect(isHeard()).toBe(false);
  });
});

describe('vibration', () => {
  it('needs a gesture, its switch and a page in view', () => {
    const navigator = { vibrate: vi.fn(), userActivation: { hasBeenActive: false } };
    const { stage, preferences, setHidden } = fakePage({ navigator });
    vibrate(stage, 1);
    navigator.userActivation.hasBeenActive = true;
    vibrate(stage, 2);
    vibrate(stage, [3, 4]);
    setHidden(true);
    vibrate(stage, 5);
    setHidden(false);
    preferences.set('vibration', false);
    vibrate(stage, 6);
    expect(navigator.vibrate.mock.calls).toEqual([[[2]], [[3, 4]]]);
  });

  it('is harmless where there is none', () => {
    expect(() => vibrate(fakePage().stage, 10)).not.toThrow();
  });
});

describe('the wake lock', () => {
  function lockingPage(refusals = 0) {
    let held = 0;
    const request = async () => {
      if (refusals-- > 0) throw new Error('Refused.');
      held++;
      return { release: async () => held-- };
    };
    const page = fakePage({ navigator: { wakeLock: { request } } });
    keepAwake(page.life.signal);
    const heldAfter = async (act) => {
      act();
      await vi.advanceTimersByTimeAsync(0);
      return held;
    };
    return { ...page, heldAfter };
  }

  it('is taken again on return, and let go at the end', async () => {
    const { heldAfter, setHidden, fire, life } = lockingPage();
    expect(await heldAfter(() => fire('pointerup'))).toBe(1);
    expect(await heldAfter(() => setHidden(true))).toBe(0);
    expect(await heldAfter(() => setHidden(false))).toBe(1);
    expect(await heldAfter(() => life.abort())).toBe(0);
  });

  it('is let go if it comes after the end', async () => {
    const { heldAfter, life } = lockingPage();
    expect(await heldAfter(() => life.abort())).toBe(0);
  });

  it('is asked for at the next touch after a refusal', async () => {
    const { heldAfter, fire } = lockingPage(1);
    expect(await heldAfter(() => {})).toBe(0);
    expect(await heldAfter(() => fire('pointerup'))).toBe(1);
  });
});

it('plays sounds in turn, each with its own timing kept', () => {
  const echo = inTurn(30, [BEEP, BEEP]);
  expect(inTurn(100, [echo, echo]).map(({ atMs }) => atMs)).toEqual([0, 30, 100, 130]);
});
