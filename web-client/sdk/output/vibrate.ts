import type { Stage } from '../drawing.ts';

/** Buzzes for a time, or on and off by turns. Does nothing where it cannot, as on an iPhone. */
export function vibrate(
  { preferences, signal }: Stage,
  patternMs: number | readonly number[],
): void {
  if (!preferences.isOn('vibration') || signal.aborted || document.hidden) return;
  // Before the first gesture, a browser refuses and logs an error.
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.([patternMs].flat());
}
