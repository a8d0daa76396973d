import { describeCharacter, MapError } from './map-error.ts';
import type { Line } from './lines.ts';

/** What the characters of a format stand for. */
export interface Legend {
  readonly tiles: ReadonlyMap<string, number>;
  /** Said to whoever uses another character. */
  readonly advice: string;
}

/** Writes a row's tiles into the start of `cells`. */
export function translateRow(file: string, row: Line, legend: Legend, cells: Uint8Array): void {
  for (let x = 0; x < row.text.length; x++) {
    const tile = legend.tiles.get(row.text.charAt(x));
    if (tile === undefined) {
      const found = `${describeCharacter(row.text, x)} in column ${x + 1}`;
      throw new MapError(file, row.number, `${found} is not a map character. ${legend.advice}`);
    }
    cells[x] = tile;
  }
}
