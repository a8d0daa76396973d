import { createSpeaker, vibrate, inTurn, type Sound, type Stage } from 'ghostloop/client';
import { FIRST_GHOST_POINTS } from '../rules/referee.ts';
import type { Cue } from './cues.ts';
import { choose, type Choices } from './palette.ts';

// Everything is in the pentatonic scale on D, so sounds that overlap still agree.
const KEY_HERTZ = 293.66;

/** Pellets play this tune, a note each, in semitones. */
const TUNE: Choices<number> = [0, 4, 7, 9, 7, 4, 7, 12, 2, 4, 9, 12, 14, 12, 9, 7];

const pitchOf = (semitones: number): number => 2 ** (semitones / 12);

/** Soft bells, one after another. */
function chime(semitones: number[], gapMs: number, durationMs: number, volume: number): Sound {
  const bell = (hertz: number): Sound => [
    { wave: 'triangle', hertz, durationMs, volume },
    { wave: 'sine', hertz: 2 * hertz, durationMs: durationMs / 2, volume: volume / 3 },
  ];
  return inTurn(
    gapMs,
    semitones.map((each) => bell(KEY_HERTZ * pitchOf(each))),
  );
}

const THUMP: Sound = [{ wave: 'triangle', hertz: 150, toHertz: 70, durationMs: 140, volume: 0.7 }];
const HEARTBEAT = inTurn(170, [THUMP, THUMP]);

const SNUFF: Sound = [
  { wave: 'noise', hertz: 1400, toHertz: 200, durationMs: 320, volume: 0.4 },
  { wave: 'sine', hertz: 160, toHertz: 50, durationMs: 260, volume: 0.7 },
];

const SOUNDS: Readonly<Record<Cue['kind'], Sound>> = {
  count: chime([7], 0, 160, 0.4),
  go: chime([12, 19], 70, 380, 0.4),
  pellet: chime([12], 0, 110, 0.18),
  power: [
    { wave: 'sine', hertz: 147, toHertz: 587, durationMs: 360, volume: 0.4 },
    ...chime([12, 16, 19, 24, 28], 55, 280, 0.25),
  ],
  warning: chime([-3, -5], 70, 90, 0.4),
  feast: [
    { wave: 'sine', hertz: 330, toHertz: 1175, durationMs: 110, volume: 0.45 },
    ...chime([19, 24], 80, 240, 0.3),
  ],
  caught: [...SNUFF, ...chime([9, 7, 2, -3], 130, 260, 0.3)],
  cleared: chime([0, 4, 7, 12, 9, 12, 16, 19, 24], 85, 420, 0.32),
};

const LAST_LIFE: Sound = inTurn(800, [SOUNDS.caught, inTurn(600, [HEARTBEAT, HEARTBEAT])]);
const OUT: Sound = [...SNUFF, ...chime([9, 4, 2, -3, -5, -12], 200, 520, 0.32)];

/** Each ghost of a feast sounds higher than the last. */
const FEAST_SEMITONES = [0, 2, 5, 7];

const VIBRATIONS_MS: Readonly<Partial<Record<Cue['kind'], number[]>>> = {
  go: [20],
  power: [35],
  feast: [15, 30, 25],
  caught: [90, 50, 160],
  cleared: [30, 50, 30, 50, 90],
};

/** Returns what plays a cue, and lets the player feel it. Other players' deeds are quieter. */
export function createBand(stage: Stage): (cue: Cue) => void {
  const speaker = createSpeaker(stage);
  let note = 0;
  const semitonesOf = (cue: Cue): number => {
    if (cue.kind === 'pellet') return choose(TUNE, note++);
    if (cue.kind !== 'feast') return 0;
    return FEAST_SEMITONES[Math.floor(Math.log2(cue.points / FIRST_GHOST_POINTS))] ?? 7;
  };
  return (cue) => {
    const isOwn = !('isOwn' in cue) || cue.isOwn;
    speaker.play(soundOf(cue), { pitch: pitchOf(semitonesOf(cue)), volume: isOwn ? 1 : 0.35 });
    const patternMs = VIBRATIONS_MS[cue.kind];
    if (isOwn && patternMs) vibrate(stage, patternMs);
  };
}

function soundOf(cue: Cue): Sound {
  if (cue.kind !== 'caught' || !cue.isOwn) return SOUNDS[cue.kind];
  return cue.isOut ? OUT : cue.isLastLife ? LAST_LIFE : SOUNDS.caught;
}
