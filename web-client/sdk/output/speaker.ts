import type { Stage } from '../drawing.ts';
import { whileOn, whileVisible } from '../lifetimes.ts';
import { PageAudio } from './page-audio.ts';
import { checkSound, type SoundOptions, type Sound } from './synthesizer.ts';

/** Browsers differ in which of these they take as leave to play. */
const GESTURES = ['pointerup', 'touchend', 'click', 'keydown'];

/** Plays a game's sounds. */
export interface Speaker {
  /** Plays now or never: not while the switch is off, the page is hidden or the audio is locked. */
  play(sound: Sound, how?: SoundOptions): void;
}

let pageAudio: PageAudio | undefined;

/** Synthesizes a game's sounds. Any gesture unlocks it, at first and after an interruption. */
export function createSpeaker(stage: Stage): Speaker {
  const audio = (pageAudio ??= new PageAudio());
  let spell: AbortSignal | undefined;
  const open = (signal: AbortSignal): void => {
    spell = signal;
    const unlock = (): void => audio.wake({ isGesture: true });
    for (const name of GESTURES) addEventListener(name, unlock, { signal, capture: true });
    signal.addEventListener('abort', () => audio.silence(signal));
    if (navigator.userActivation?.hasBeenActive) audio.wake({ isGesture: false });
  };
  whileOn(stage, 'sound', (signal) => whileVisible(signal, open));
  return {
    play(sound, how = {}) {
      checkSound(sound, how);
      if (spell && !spell.aborted) audio.play(sound, how, spell);
    },
  };
}
