import { Synthesizer, type SoundOptions, type Sound } from './synthesizer.ts';

/** With more at once, the oldest gives way. */
const MAX_SOUNDS = 8;

/** After a call, iOS can leave a context that no `resume` will start. */
const STUCK_MS = 1000;

/** The page's one audio context: browsers allow few, and each must be unlocked by a gesture. */
export class PageAudio {
  /** What cuts each sound short, oldest first, and whose sound it is. */
  readonly #sounding = new Map<() => void, AbortSignal>();
  #output: { context: AudioContext; synthesizer: Synthesizer } | undefined;
  /** When a gesture first failed to start the context. */
  #askedAtMs: number | undefined;

  /** Tries to start the sound. Outside a gesture, only some browsers agree. */
  wake({ isGesture }: { isGesture: boolean }): void {
    if (this.#output?.context.state === 'running') return;
    if (isGesture && performance.now() - (this.#askedAtMs ?? Infinity) > STUCK_MS) this.#discard();
    if (this.#output?.context.state === 'closed') this.#discard();
    if (isGesture) this.#askedAtMs ??= performance.now();
    this.#output ??= this.#open();
    this.#output?.context.resume().catch(() => {});
  }

  /** A stopped context would keep the sound for later, so it is dropped. */
  play(sound: Sound, how: SoundOptions, owner: AbortSignal): void {
    if (this.#output?.context.state !== 'running' || sound.length === 0) return;
    const [oldest] = this.#sounding.keys();
    if (oldest && this.#sounding.size >= MAX_SOUNDS) this.#cut(oldest);
    const stop = this.#output.synthesizer.play(sound, how, () => this.#sounding.delete(stop));
    this.#sounding.set(stop, owner);
  }

  /** Cuts short one owner's sounds, or all of them. */
  silence(owner?: AbortSignal): void {
    for (const [stop, each] of this.#sounding) if (each === (owner ?? each)) this.#cut(stop);
  }

  #cut(stop: () => void): void {
    this.#sounding.delete(stop);
    stop();
  }

  #open(): { context: AudioContext; synthesizer: Synthesizer } | undefined {
    try {
      const context = new AudioContext();
      context.onstatechange = () => {
        if (context.state === 'running') this.#askedAtMs = undefined;
        else this.silence();
      };
      return { context, synthesizer: new Synthesizer(context) };
    } catch {
      // With no Web Audio, or no device for it, the game is silent.
      return undefined;
    }
  }

  #discard(): void {
    this.silence();
    if (this.#output) this.#output.context.onstatechange = null;
    this.#output?.context.close().catch(() => {});
    this.#output = undefined;
    this.#askedAtMs = undefined;
  }
}
