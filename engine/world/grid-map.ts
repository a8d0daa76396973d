/** What a map file says of one cell. */
export const Tile = {
  wall: 0,
  floor: 1,
  pellet: 2,
  powerPellet: 3,
  playerStart: 4,
  ghostStart: 5,
  door: 6,
} as const;

/** A compiled map. Cell `y * width + x` of `tiles` holds a {@link Tile}. */
export interface GridMap {
  readonly width: number;
  readonly height: number;
  readonly tiles: Uint8Array;
  /** Whether open cells on opposite edges are joined by a tunnel. */
  readonly wraps: boolean;
}
