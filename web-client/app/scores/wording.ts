import type { Championship } from '../../../engine/contracts/api/championships.ts';

export function momentText(atMs: number): string {
  return new Date(atMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** `ghosts=8&map=arena` as "ghosts 8, map arena". */
export function settingsLabel(settings: string): string {
  const parts = [...new URLSearchParams(settings)].map(([name, value]) => `${name} ${value}`);
  return parts.join(', ') || 'Standard settings';
}

export function phaseText({ phase, startsAtMs, endsAtMs }: Championship): string {
  return {
    upcoming: `From ${momentText(startsAtMs)} to ${momentText(endsAtMs)}`,
    open: `Open until ${momentText(endsAtMs)}`,
    closing: 'Counting the last results',
    final: `Final since ${momentText(endsAtMs)}`,
  }[phase];
}

export function playLink(game: string, settings: string): string {
  return `#/play/${game}${settings && `?${settings}`}`;
}
