export const PALETTE = {
  night: '#0d1021',
  wall: '#1d2550',
  wallEdge: '#5665d8',
  door: '#f0abfc',
  pellet: '#c7cdf5',
  power: '#fef3c7',
  frightened: '#3b4a8f',
  white: '#f4f6ff',
} as const;

const SEAT_COLORS = ['#5eead4', '#fde047', '#a3e635', '#93c5fd'];
const GHOST_COLORS = ['#fb7185', '#e879f9', '#fb923c', '#a78bfa'];

export function seatColor(seat: number): string {
  return SEAT_COLORS[seat % SEAT_COLORS.length] ?? PALETTE.white;
}

/** By personality. */
export function ghostColor(id: number): string {
  return GHOST_COLORS[id % GHOST_COLORS.length] ?? PALETTE.white;
}
