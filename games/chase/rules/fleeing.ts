import type { Random } from 'ghostloop';
import { NO_CELL } from 'ghostloop/pathfinding';
import { isEaten } from './board.ts';
import { Forecast } from './forecast.ts';
import { MEETING_FRAMES } from './ghosts.ts';
import type { Maze } from './maze.ts';
import { STEPS_PER_TILE } from './runners.ts';
import type { Board, ChaseScene, Mood, Runner } from './state.ts';

/** A way is safe if the runner could go this far along it, whatever the ghosts then chose. */
const SAFE_MOVES = 14;
const LOOK_MOVES = 30;

/** Pellets this much farther off are sometimes preferred, so that no two matches are alike. */
const WHIM_MOVES = 1.5;

type IsDeadly = (cell: number, moves: number) => boolean;

/** What lies one way from a runner, on the floor that it reaches before any ghost could. */
interface Prospect {
  depthMoves: number;
  cellCount: number;
  pelletMoves: number;
  hasPowerPellet: boolean;
}

/**
 * The turn that a careful player takes at the next cell, knowing only its view: towards the
 * nearest pellet where it cannot be cut off, and otherwise the way that stays open longest.
 */
export function fleeingTurn({ view, world, seat }: ChaseScene, random: Random): number | undefined {
  const runner = view.runners.get(seat);
  if (runner === undefined) return undefined;
  const { cell, heading, steps } = runner;
  const from = steps > 0 ? world.floor.neighbor(cell, heading) : cell;
  const isDeadly = dangerTo(runner, view, world);
  const ways = world.floor.exits(from).map((direction) => ({
    direction,
    merit: meritOf(explore(view, world, from, direction, isDeadly), random),
  }));
  return ways.sort((first, second) => second.merit - first.merit)[0]?.direction;
}

function meritOf(prospect: Prospect, random: Random): number {
  const { depthMoves, cellCount, pelletMoves, hasPowerPellet } = prospect;
  const whim = random.fraction();
  if (depthMoves >= SAFE_MOVES) return 1000 - pelletMoves + WHIM_MOVES * whim;
  return (hasPowerPellet ? 500 : 0) + depthMoves + (cellCount + whim) / 10;
}

function dangerTo(runner: Runner, view: Board, maze: Maze): IsDeadly {
  const firstFrame = (STEPS_PER_TILE - runner.steps) % STEPS_PER_TILE;
  const horizonFrames = LOOK_MOVES * STEPS_PER_TILE;
  const forecastOf = (mood: Mood): Forecast => {
    const ghosts = [...view.ghosts].filter(([, ghost]) => ghost.mood === mood);
    return new Forecast(view, maze, ghosts, horizonFrames);
  };
  const hunting = forecastOf('hunting');
  const frightened = forecastOf('frightened');
  return (cell, moves) => {
    const frame = firstFrame + moves * STEPS_PER_TILE;
    if (frame + MEETING_FRAMES < runner.shieldFrames) return false;
    const isFrightOver = frame + MEETING_FRAMES >= view.frightFrames;
    return hunting.threatens(cell, frame) || (isFrightOver && frightened.threatens(cell, frame));
  };
}

function explore(
  view: Board,
  { floor, pellets, pelletAt }: Maze,
  from: number,
  direction: number,
  isDeadly: IsDeadly,
): Prospect {
  const prospect = { depthMoves: 0, cellCount: 0, pelletMoves: LOOK_MOVES, hasPowerPellet: false };
  const queue = [{ cell: floor.neighbor(from, direction), moves: 1 }];
  const seen = new Set([from, NO_CELL]);
  for (const { cell, moves } of queue) {
    if (moves > LOOK_MOVES || seen.has(cell) || isDeadly(cell, moves)) continue;
    seen.add(cell);
    prospect.depthMoves = moves;
    prospect.cellCount++;
    const pellet = pelletAt[cell] ?? -1;
    if (pellet >= 0 && !isEaten(view, pellet)) {
      prospect.pelletMoves = Math.min(prospect.pelletMoves, moves);
      prospect.hasPowerPellet ||= pellets[pellet]?.isPower === true;
    }
    for (let way = 0; way < 4; way++) {
      queue.push({ cell: floor.neighbor(cell, way), moves: moves + 1 });
    }
  }
  return prospect;
}
