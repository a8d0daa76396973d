/** Cells by priority, the least first. */
export class MinHeap {
  readonly #cells: number[] = [];
  readonly #priorities: number[] = [];
  #size = 0;

  clear(): void {
    this.#size = 0;
  }

  /** Among equals the newest tends to come first, which follows one good path instead of all. */
  push(cell: number, priority: number): void {
    let place = this.#size++;
    while (place > 0 && this.#priorityAt((place - 1) >> 1) >= priority) {
      place = this.#move((place - 1) >> 1, place);
    }
    this.#cells[place] = cell;
    this.#priorities[place] = priority;
  }

  pop(): number | undefined {
    if (this.#size === 0) return undefined;
    const least = this.#cells[0];
    const last = --this.#size;
    let place = 0;
    for (let child = 1; child < last; child = 2 * place + 1) {
      if (child + 1 < last && this.#priorityAt(child + 1) < this.#priorityAt(child)) child++;
      if (this.#priorityAt(child) > this.#priorityAt(last)) break;
      place = this.#move(child, place);
    }
    this.#move(last, place);
    return least;
  }

  #priorityAt(place: number): number {
    return this.#priorities[place] ?? 0;
  }

  /** Returns the place that is now free. */
  #move(from: number, to: number): number {
    this.#cells[to] = this.#cells[from] ?? 0;
    this.#priorities[to] = this.#priorityAt(from);
    return from;
  }
}
