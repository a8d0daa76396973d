import type { Kind, Personality, Pickup } from '../rules/state.ts';

// A clockwork foundry after dark: brass-edged walls, and a floor that is lit only by the player's lamp.
export const PALETTE = {
  dark: '#0e0a16',
  lampNear: '#5d4a5c',
  lamp: '#41334a',
  lampFar: '#2c2339',
  wall: '#1f1730',
  wallInlay: '#2d2243',
  planWall: '#7a583f',
  brass: '#c98f52',
  ink: '#150e20',
  steel: '#cfc8dc',
  white: '#fff8ee',
  own: '#5ff2e0',
  danger: '#ff5a4d',
  hostileShot: '#ff9a4d',
  shield: '#9fd4ff',
  gold: '#ffd35c',
} as const;

const BOT_COLORS: Readonly<Record<Personality, string>> = {
  brawler: '#ff7a5c',
  sniper: '#b99aff',
  dancer: '#ff8fd0',
  scavenger: '#b5e853',
};

const PLAYER_COLORS = ['#ffe27a', '#7db8ff', '#8dffa8', '#ffb680', '#e3b3ff'];

export const PICKUP_COLORS: Readonly<Record<Pickup, string>> = {
  gem: PALETTE.gold,
  shield: PALETTE.shield,
  rapid: '#8dffa8',
  spread: '#ffa8e8',
};

/** Anybody's but the player's own. */
export function colorOf(kind: Kind, seat: number): string {
  if (kind !== 'player') return BOT_COLORS[kind];
  return PLAYER_COLORS[seat % PLAYER_COLORS.length] ?? PALETTE.white;
}
