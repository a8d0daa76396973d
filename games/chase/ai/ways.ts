import { AStar, FlowField, opposite, Pathfinder, type Grid } from 'ghostloop/pathfinding';
import { MAX_MOVES } from '../rules/moves.ts';

/** A ghost that would need more moves than this to go on without turning back may turn back. */
const DETOUR_MOVES = 96;

/** Finding one waypoint costs about as much as spreading a field over this many cells. */
const CELLS_PER_WAYPOINT = 7;

const REHEARSALS = 200;

/** Finds the ghosts' paths. Which method it uses depends only on what it is asked. */
export class Ways {
  readonly #aStar: AStar;
  readonly #pathfinder: Pathfinder;
  readonly #field: FlowField;
  readonly #floorCells: number;

  /** `haunt` is all joined, and `anyCell` is in it. */
  constructor(haunt: Grid, anyCell: number) {
    this.#aStar = new AStar(haunt);
    this.#pathfinder = new Pathfinder(haunt);
    this.#field = new FlowField(haunt);
    this.#floorCells = this.#field.spread(anyCell).cells.length;
  }

  /** Gets the searches compiled before the first task, which would otherwise take ten times as long. */
  rehearse(starts: readonly number[], to: number): void {
    const stride = Math.ceil(starts.length / REHEARSALS);
    for (let index = 0; index < starts.length; index += stride)
      this.shortest(starts[index] ?? to, to);
  }

  /** For a ghost that came to `from` by `heading`. `undefined` if it would have to turn back. */
  onward(from: number, heading: number, to: number): number[] | undefined {
    return this.#aStar.findPath(from, to, { notFirst: opposite(heading), maxLength: DETOUR_MOVES });
  }

  shortest(from: number, to: number): number[] {
    return this.#pathfinder.findPath(from, to, MAX_MOVES) ?? [];
  }

  /** One path for each start. Many long ones are cheaper to read from one field. */
  converging(starts: readonly number[], to: number): number[][] {
    const sample = starts.length > 1 ? this.#pathfinder.findWaypoints(starts[0] ?? to, to) : [];
    const searchCells = starts.length * (sample?.length ?? 0) * CELLS_PER_WAYPOINT;
    if (searchCells < this.#floorCells) return starts.map((from) => this.shortest(from, to));
    this.#field.spread(to);
    return starts.map((from) => this.#field.pathFrom(from, MAX_MOVES) ?? []);
  }
}
