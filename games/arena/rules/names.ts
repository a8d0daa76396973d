import { personalityOf } from './fighters.ts';
import { PERSONALITIES, type Personality } from './state.ts';

const NAMES: Record<Personality, readonly string[]> = {
  brawler: ['Anvil', 'Rumble', 'Tusk', 'Mallet', 'Bruno', 'Thud', 'Boulder', 'Ram'],
  sniper: ['Needle', 'Heron', 'Hush', 'Flint', 'Vesper', 'Quill', 'Icicle', 'Lynx'],
  dancer: ['Tango', 'Whirl', 'Polka', 'Eddy', 'Jig', 'Samba', 'Reel', 'Twist'],
  scavenger: ['Magpie', 'Pocket', 'Scraps', 'Ferret', 'Nibble', 'Trinket', 'Rook', 'Filch'],
};

/** A name tells its bearer's personality, and a number keeps it apart from its namesakes. */
export function botName(seat: number): string {
  const names = NAMES[personalityOf(seat)];
  const index = Math.floor(seat / PERSONALITIES.length);
  return `${names[index % names.length]} ${Math.floor(index / names.length) + 1}`;
}
