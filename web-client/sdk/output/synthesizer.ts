const MAX_TONES = 64;
const LOWEST_HERTZ = 20;
const HIGHEST_HERTZ = 16_000;

/** A wave that starts or stops faster than this clicks. */
const RAMP_SECONDS = 0.005;

/** Leaves room for several tones at once. */
const FULL_GAIN = 0.3;

/** One note, or one hiss. */
export interface Tone {
  /** Its timbre. */
  readonly wave: 'sine' | 'square' | 'triangle' | 'sawtooth' | 'noise';
  /** For noise, the middle of its band. */
  readonly hertz: number;
  /** The pitch slides to this by the tone's end. */
  readonly toHertz?: number;
  /** At least 15 are played, to fade in and out with no click. */
  readonly durationMs: number;
  /** When it starts within its sound; 0 unless given. */
  readonly atMs?: number;
  /** From 0 to 1, which it is unless given. */
  readonly volume?: number;
}

/** Up to 64 tones. */
export type Sound = readonly Tone[];

/** How to play a sound this once. */
export interface SoundOptions {
  /** From 0 to 1, which it is unless given. */
  readonly volume?: number;
  /** From -1, the left, to 1. */
  readonly pan?: number;
  /** Multiplies every frequency: 2 is an octave up. */
  readonly pitch?: number;
}

/** Throws for what Web Audio would refuse, whether or not the sound is to be heard. */
export function checkSound(sound: Sound, { volume = 1, pan = 0, pitch = 1 }: SoundOptions): void {
  if (sound.length > MAX_TONES)
    throw new RangeError(`A sound has ${sound.length} tones. Give it ${MAX_TONES} at most.`);
  for (const { hertz, toHertz = 0, durationMs, atMs = 0, volume: toneVolume = 1 } of sound) {
    const numbers = { hertz, toHertz, durationMs, atMs, volume: volume * toneVolume, pan, pitch };
    for (const [name, value] of Object.entries(numbers))
      if (!Number.isFinite(value))
        throw new RangeError(`A sound's ${name} is ${value}. Give a finite number.`);
  }
}

/** Makes sounds on one audio context. */
export class Synthesizer {
  readonly context: BaseAudioContext;
  readonly #limiter: AudioNode;
  #noise: AudioBuffer | undefined;

  constructor(context: BaseAudioContext) {
    this.context = context;
    this.#limiter = context.createDynamicsCompressor();
    this.#limiter.connect(context.destination);
  }

  /** Plays a sound of at least one tone now. Returns a function that cuts it short. */
  play(
    sound: Sound,
    { volume = 1, pan = 0, pitch = 1 }: SoundOptions,
    ended: () => void,
  ): () => void {
    const { context } = this;
    const [fader, panner] = [context.createGain(), context.createStereoPanner()];
    fader.gain.value = clamp(volume, 0, 1);
    panner.pan.value = clamp(pan, -1, 1);
    fader.connect(panner).connect(this.#limiter);
    // The audio thread is a little ahead, and would skip the start of an envelope.
    const startSeconds = context.currentTime + 2 * RAMP_SECONDS;
    const sources = sound.map((tone) => this.#start(tone, startSeconds, pitch, fader));
    let sounding = sources.length;
    for (const source of sources)
      source.onended = () => {
        if (--sounding > 0) return;
        panner.disconnect();
        ended();
      };
    return () => {
      // A context that has stopped would play the fade when it comes back.
      if (context.state !== 'running') panner.disconnect();
      fader.gain.setTargetAtTime(0, context.currentTime, RAMP_SECONDS);
      for (const source of sources) source.stop(context.currentTime + 8 * RAMP_SECONDS);
    };
  }

  #start(tone: Tone, from: number, pitch: number, into: AudioNode): AudioScheduledSourceNode {
    const { wave, hertz, toHertz = hertz, durationMs, atMs = 0, volume = 1 } = tone;
    const start = from + Math.max(0, atMs) / 1000;
    const end = start + Math.max(durationMs / 1000, 3 * RAMP_SECONDS);
    const { source, tuned } = wave === 'noise' ? this.#hiss() : this.#note(wave);
    const audible = (each: number): number => clamp(each * pitch, LOWEST_HERTZ, HIGHEST_HERTZ);
    tuned.frequency.setValueAtTime(audible(hertz), start);
    tuned.frequency.exponentialRampToValueAtTime(audible(toHertz), end);

    const envelope = this.context.createGain();
    const peak = FULL_GAIN * clamp(volume, 0, 1);
    envelope.gain.value = 0;
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(peak, start + RAMP_SECONDS);
    envelope.gain.linearRampToValueAtTime(peak * 0.7, (start + end) / 2);
    envelope.gain.linearRampToValueAtTime(0, end);
    tuned.connect(envelope).connect(into);
    source.start(start);
    source.stop(end);
    return source;
  }

  #note(wave: OscillatorType): { source: OscillatorNode; tuned: OscillatorNode } {
    const source = this.context.createOscillator();
    source.type = wave;
    return { source, tuned: source };
  }

  #hiss(): { source: AudioBufferSourceNode; tuned: BiquadFilterNode } {
    const [source, tuned] = [this.context.createBufferSource(), this.context.createBiquadFilter()];
    source.buffer = this.#noise ??= whiteNoise(this.context);
    source.loop = true;
    tuned.type = 'bandpass';
    source.connect(tuned);
    return { source, tuned };
  }
}

function whiteNoise(context: BaseAudioContext): AudioBuffer {
  const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < samples.length; index++) samples[index] = Math.random() * 2 - 1;
  return buffer;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
