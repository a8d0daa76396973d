/** The most cells along either side of a map. */
export const MAX_SIDE_CELLS = 2048;

/** What a map file says of one cell. Each game decides what that means to it. */
export const Tile = {
  /** Cannot be walked on. */
  wall: 0,
  /** Open, and marked with nothing. */
  floor: 1,
  /** Open, with something to collect. */
  pellet: 2,
  /** Open, with something rarer to collect. */
  powerPellet: 3,
  /** Open. A player may start here. */
  playerStart: 4,
  /** Open. An opponent may start here. */
  ghostStart: 5,
  /** Meant to be open to some and closed to others. */
  door: 6,
} as const;

/** A compiled map. */
export interface GridMap {
  /** In cells. */
  readonly width: number;
  /** In cells. */
  readonly height: number;
  /** Cell `y * width + x` holds a {@link Tile}. */
  readonly tiles: Uint8Array;
  /** Whether open cells on opposite edges are joined by a tunnel. */
  readonly wraps: boolean;
}
