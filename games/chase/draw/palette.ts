export const PALETTE = {
  night: '#0a0e22',
  shadow: '#03050f',
  door: '#ffc2e2',
  pellet: '#ffe9b0',
  power: '#a8f4ff',
  frightened: '#a3b4d6',
  smoke: '#8f9ac0',
  danger: '#ff4d6d',
  white: '#f6f8ff',
} as const;

/** The colours of a level's hedges. */
export interface Season {
  readonly hedge: string;
  readonly leaf: string;
  readonly edge: string;
}

const SEASONS: Choices<Season> = [
  { hedge: '#0f3440', leaf: '#1d6468', edge: '#2fb5a8' },
  { hedge: '#1b2858', leaf: '#324796', edge: '#6284f0' },
  { hedge: '#1c3522', leaf: '#37622f', edge: '#74b04c' },
  { hedge: '#381b42', leaf: '#66306f', edge: '#b95fc4' },
  { hedge: '#3d2620', leaf: '#70432a', edge: '#c98446' },
];

const SEAT_COLORS: Choices<string> = ['#ffe066', '#6ff5cf', '#8ecbff', '#c3f55f'];
const GHOST_COLORS: Choices<string> = ['#ff6b81', '#ffa04d', '#c79bff', '#ff9fdc'];

export type Choices<Item> = readonly [Item, ...Item[]];

/** Goes round the choices. */
export function choose<Item>(choices: Choices<Item>, index: number): Item {
  return choices[index % choices.length] ?? choices[0];
}

export function seasonOf(level: number): Season {
  return choose(SEASONS, level - 1);
}

export function seatColor(seat: number): string {
  return choose(SEAT_COLORS, seat);
}

/** By personality. */
export function ghostColor(id: number): string {
  return choose(GHOST_COLORS, id);
}
