import type { Preferences } from '../preferences.ts';
import type { DirectionListener } from './stick.ts';

/** A motion sensor that works reports well within this. */
const FIRST_READING_MS = 2000;

const NOT_SECURE =
  'Sensors work only on a secure page. Open the game over https: in development, run ghostloop dev --lan --https.';
const NO_TILT = 'This device does not report its tilt.';
const TILT_DENIED = 'Motion access was denied. Allow it for this site, and try again.';
const NO_VOICE = 'This browser cannot recognise speech.';
const NO_MICROPHONE = 'No microphone could be opened.';
const VOICE_DENIED = 'The microphone was denied. Allow it for this site, and try again.';

/** The switches that need a permission. */
export type SensorName = 'tilt' | 'voice';

export interface SensorSetup {
  /** It may have aborted already, while the sensor's code loaded. */
  readonly signal: AbortSignal;
  readonly listener: DirectionListener;
  /** Turns the switch back off. */
  readonly giveUp: () => void;
}

export type Sensor = (setup: SensorSetup) => void;

/** What we use of `SpeechRecognition`, which TypeScript does not declare. */
export interface Recogniser {
  lang: string;
  continuous: boolean;
  interimResults: boolean;
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  onerror: ((event: { error: string }) => void) | null;
  onend: (() => void) | null;
  start(): void;
  abort(): void;
}

/** What only some browsers have. */
interface Extras {
  readonly isSecureContext: boolean;
  readonly DeviceOrientationEvent?: { prototype: Event; requestPermission?(): Promise<string> };
  readonly SpeechRecognition?: new () => Recogniser;
  readonly webkitSpeechRecognition?: new () => Recogniser;
}

const browser: Extras = globalThis;

/** Not every browser can be asked whether it would prompt, so a grant on this page is kept. */
let isMicrophoneGranted = false;

/**
 * Asks for a sensor and turns its switch on. Call it straight from a tap, with no `await` before it.
 * Resolves to `undefined`, or to a sentence for the player that says why the switch stays off.
 */
export async function enableSensor(
  preferences: Preferences,
  name: SensorName,
): Promise<string | undefined> {
  const ask = name === 'tilt' ? askForTilt : askForVoice;
  const obstacle = browser.isSecureContext ? await ask() : NOT_SECURE;
  preferences.set(name, obstacle === undefined);
  return obstacle;
}

async function askForTilt(): Promise<string | undefined> {
  const orientation = browser.DeviceOrientationEvent;
  if (orientation === undefined) return NO_TILT;
  const answer = await orientation.requestPermission?.().catch(() => 'denied');
  if (answer === 'denied') return TILT_DENIED;
  return (await reportsTilt()) ? undefined : NO_TILT;
}

async function askForVoice(): Promise<string | undefined> {
  if (recogniserClass() === undefined) return NO_VOICE;
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    for (const track of stream.getTracks()) track.stop();
  } catch (error) {
    const isDenied = error instanceof DOMException && error.name === 'NotAllowedError';
    return isDenied ? VOICE_DENIED : NO_MICROPHONE;
  }
  isMicrophoneGranted = true;
  return undefined;
}

/** A desktop has the event but no sensor. Listening never raises a prompt. */
export function reportsTilt(): Promise<boolean> {
  return new Promise((resolve) => {
    const hear = (event?: DeviceOrientationEvent): void => {
      clearTimeout(timer);
      removeEventListener('deviceorientation', hear);
      resolve(typeof event?.beta === 'number');
    };
    const timer = setTimeout(() => hear(), FIRST_READING_MS);
    addEventListener('deviceorientation', hear);
  });
}

export function recogniserClass(): (new () => Recogniser) | undefined {
  return browser.SpeechRecognition ?? browser.webkitSpeechRecognition;
}

/** Whether the microphone can be opened with no prompt. */
export async function mayListen(): Promise<boolean> {
  if (isMicrophoneGranted) return true;
  try {
    return (await navigator.permissions.query({ name: 'microphone' })).state === 'granted';
  } catch {
    return false;
  }
}
