import { FlowField } from './flow-field.ts';
import type { Grid } from './grid.ts';

/** A stretch of floor whose cells can all reach each other. */
export interface Region {
  /** Its lowest cell. */
  readonly cell: number;
  /** How many cells it has. */
  readonly cellCount: number;
}

/** A grid's separate stretches of floor. With these, "no path" takes no search. */
export class Regions {
  /** Every region, in the order of their lowest cells. */
  readonly all: readonly Region[];
  /** One more than a cell's place in `all`; 0 for a wall. */
  readonly #labels: Int32Array;

  /** `onRegion` is called for each region while `field` is spread over it. */
  constructor(grid: Grid, field = new FlowField(grid), onRegion?: () => void) {
    const all: Region[] = [];
    this.all = all;
    const labels = (this.#labels = new Int32Array(grid.cellCount));
    for (let cell = 0; cell < grid.cellCount; cell++) {
      if (labels[cell] !== 0 || !grid.isOpen(cell)) continue;
      const { cells } = field.spread(cell);
      const label = all.push({ cell, cellCount: cells.length });
      for (let index = 0; index < cells.length; index++) labels[cells[index] ?? 0] = label;
      onRegion?.();
    }
  }

  /** Whether a path joins two cells. Diagonals cut no corner, so they make no difference. */
  areJoined(first: number, second: number): boolean {
    const label = this.#labels[first] ?? 0;
    return label !== 0 && label === this.#labels[second];
  }
}
