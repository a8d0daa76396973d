import { FlowField, Pathfinder, type Grid } from 'ghostloop/pathfinding';
import {
  formatTable,
  formatTarget,
  type BenchmarkFlags,
  type BenchmarkResult,
} from './benchmark.ts';
import { coursesIn, generatedCourses, gridOf, type Course, type Query } from './path-courses.ts';
import { l1PathFinder, pathFindingJs, type Peer } from './path-peers.ts';
import { median } from './statistics.ts';

const ROUNDS = 7;
const LEAST_LAP_MS = 50;
const SMALL_CELLS = 64 * 64;

/** PathFinding.js gets the first few queries only, or the benchmark would take many minutes. */
const SLOW_QUERIES = 6;

/** So many lengths are also checked against a breadth-first search. */
const FLOODED_QUERIES = 5;

type Find = (from: number, to: number) => readonly number[] | undefined;

interface Row {
  readonly name: string;
  readonly cellCount: number;
  readonly microseconds: Record<'ours' | 'everyMove' | 'l1' | 'pathFindingJs', number>;
  readonly setUpMs: Record<'ours' | 'l1', number>;
  readonly megabytes: number;
}

export default async function run({ maps }: BenchmarkFlags): Promise<BenchmarkResult> {
  const rows = (maps === undefined ? generatedCourses() : coursesIn(maps)).map(race);
  const ratioOf = ({ microseconds }: Row): number => microseconds.l1 / microseconds.ours;
  const lines = rows.map((row) => [
    row.name,
    ...Object.values(row.microseconds).map((time) => time.toFixed(1)),
    ratioOf(row).toFixed(1),
    ...Object.values(row.setUpMs).map((time) => time.toFixed(0)),
    row.megabytes.toFixed(1),
  ]);
  const headings = ['map', 'ours µs', 'every move', 'l1 µs', 'PathFinding.js', 'l1 ÷ ours'];
  const large = rows.filter(({ cellCount }) => cellCount > SMALL_CELLS);
  const table = [
    'Time for a whole 4-connected path: as waypoints, like l1, and with every move written out.',
    formatTable([...headings, 'set-up ms', "l1's", 'MB'], lines),
    formatTarget(
      '3 times l1 on every map above 64 × 64',
      large.every((row) => ratioOf(row) >= 3),
    ),
    formatTarget(
      "set-up under l1's",
      large.every(({ setUpMs }) => setUpMs.ours < setUpMs.l1),
    ),
    formatTarget(
      'under 64 MB',
      rows.every(({ megabytes }) => megabytes < 64),
    ),
  ].join('\n');
  const ratios = Object.fromEntries(rows.map((row) => [row.name, ratioOf(row)]));
  return { ratios, table, details: { rows } };
}

function race({ name, map, queries }: Course): Row {
  console.error(`Searching ${name}.`);
  const bytesBefore = settledBytes();
  const [{ grid, finder }, oursMs] = timed(() => {
    const made = gridOf(map);
    return { grid: made, finder: new Pathfinder(made) };
  });
  const megabytes = (process.memoryUsage().arrayBuffers - bytesBefore) / 2 ** 20;
  const [l1, l1Ms] = timed(l1PathFinder(grid));
  checkAnswers(grid, finder, l1, queries);

  const sides: Find[] = [
    (from, to) => finder.findWaypoints(from, to),
    (from, to) => finder.findPath(from, to),
    l1,
  ];
  const rounds = Array.from({ length: ROUNDS }, () => sides.map((find) => lap(find, queries)));
  const middle = (side: number): number => median(rounds.map((round) => round[side] ?? NaN));
  const slow = slowLap(grid, finder, queries.slice(0, SLOW_QUERIES));
  return {
    name,
    cellCount: grid.cellCount,
    microseconds: { ours: middle(0), everyMove: middle(1), l1: middle(2), pathFindingJs: slow },
    setUpMs: { ours: oursMs, l1: l1Ms },
    megabytes,
  };
}

/** Collects the last map's tables first, or freeing them would hide the next one's. */
function settledBytes(): number {
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage().arrayBuffers;
}

function timed<Result>(work: () => Result): [Result, number] {
  const startMs = performance.now();
  return [work(), performance.now() - startMs];
}

/** Microseconds a query. The sample is repeated until a lap is long enough to time. */
function lap(find: Find, queries: readonly Query[]): number {
  const startMs = performance.now();
  let count = 0;
  while (performance.now() < startMs + LEAST_LAP_MS) {
    for (const { from, to } of queries) if (find(from, to)) count++;
  }
  return ((performance.now() - startMs) * 1000) / count;
}

function slowLap(grid: Grid, finder: Pathfinder, queries: readonly Query[]): number {
  const peer = pathFindingJs(grid);
  let totalMs = 0;
  for (const { from, to } of queries) {
    const [path, elapsedMs] = timed(() => peer.find(from, to));
    if (lengthOf(path) !== finder.findLength(from, to))
      throw new Error('PathFinding.js disagrees.');
    totalMs += elapsedMs;
    peer.reset();
  }
  return (totalMs * 1000) / queries.length;
}

/** Our path must be walkable and as short as l1's, in both of its forms. */
function checkAnswers(grid: Grid, finder: Pathfinder, l1: Peer, queries: readonly Query[]): void {
  const field = new FlowField(grid);
  for (const [index, { from, to }] of queries.entries()) {
    const path = finder.findPath(from, to) ?? [];
    const waypoints = finder.findWaypoints(from, to) ?? [];
    const lengths = [
      lengthOf(waypoints.flatMap((cell) => [grid.x(cell), grid.y(cell)])),
      lengthOf(l1(from, to)),
      index < FLOODED_QUERIES ? field.spread(to).movesFrom(from) : path.length,
    ];
    const end = path.reduce((cell, direction) => grid.neighbor(cell, direction), from);
    if (end === to && lengths.every((length) => length === path.length)) continue;
    throw new Error(
      `From ${from} to ${to} we take ${path.length} moves, against ${lengths.join(', ')}.`,
    );
  }
}

function lengthOf(points: readonly number[]): number {
  return points.reduce(
    (sum, value, index) => sum + Math.abs(value - (points[index - 2] ?? value)),
    0,
  );
}
