export const INK = '#3b2a22';
export const CREAM = '#fff8e6';
export const GRASS = '#8ccb6a';
export const MEADOW = '#a5d97e';
export const LEAF = '#4ea34f';
export const WOOD = '#c08a52';
export const SOIL = '#7d5238';
export const SAND = '#f0dba8';
export const BARN = '#d6574a';
export const GOLD = '#ffd24a';
export const ROSE = '#ff7f9f';
export const SHADE = '#23401c38';

/** By the colour gene, most dominant first. */
const COATS = [
  { name: 'peach', color: '#ffb38a' },
  { name: 'sky', color: '#8fd0ff' },
  { name: 'lemon', color: '#ffe680' },
  { name: 'pink', color: '#ffa6cf' },
  { name: 'lilac', color: '#c3a6ff' },
  { name: 'teal', color: '#62dcc4' },
  { name: 'red', color: '#f4756b' },
  { name: 'snow', color: '#fbfbff' },
] as const;

const SHIRTS = ['#3f7fe0', '#e0563f', '#9355d6', '#17968a', '#a8793e'] as const;

export function coatOf(gene: number): (typeof COATS)[number] {
  return COATS[gene] ?? COATS[0];
}

export function shirtOf(seat: number): string {
  return SHIRTS[seat % SHIRTS.length] ?? SHIRTS[0];
}
