import type { Stage } from './drawing.ts';
import type { SwitchName } from './preferences.ts';

/** Begins something that lasts until its signal aborts. */
type Start = (signal: AbortSignal) => void;

/** Starts afresh each time that the switch goes on. */
export function whileOn({ preferences, signal }: Stage, name: SwitchName, start: Start): void {
  preferences.follow(name, signal, spells(signal, start));
}

/** Starts afresh each time that the page comes into view. */
export function whileVisible(signal: AbortSignal, start: Start): void {
  const turn = spells(signal, start);
  document.addEventListener('visibilitychange', () => turn(!document.hidden), { signal });
  turn(!document.hidden);
}

function spells(signal: AbortSignal, start: Start): (isOn: boolean) => void {
  let spell: AbortController | undefined;
  signal.addEventListener('abort', () => spell?.abort());
  return (isOn) => {
    spell?.abort();
    if (!isOn || signal.aborted) return;
    spell = new AbortController();
    start(spell.signal);
  };
}
