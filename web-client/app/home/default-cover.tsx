import type { JSX } from 'preact';
import type { ListedGame } from '../catalog.ts';

const RING_RADII = [48, 78, 112, 150];

/** The title's first letter among rings, in a hue that follows from the game's id. */
export function DefaultCover({ game: { id, title } }: { game: ListedGame }): JSX.Element {
  const hue = Array.from(id).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const bright = `hsl(${hue} 85% 74%)`;
  return (
    <svg viewBox="0 0 320 180" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <rect width="320" height="180" fill={`hsl(${hue} 45% 15%)`} />
      {RING_RADII.map((radius) => (
        <circle key={radius} cx="160" cy="90" r={radius} fill={bright} opacity=".08" />
      ))}
      <text x="160" y="109" fill={bright} font-size="54" font-weight="800" text-anchor="middle">
        {Array.from(title)[0]?.toUpperCase()}
      </text>
    </svg>
  );
}
