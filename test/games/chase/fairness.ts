import type { Point } from 'ghostloop/client';
import type { Recording } from '../../../engine/contracts/api/lobby.ts';
import type { GameBuild } from '../../../engine/game/build.ts';
import { Replay } from '../../../engine/room/replay.ts';
import { decode, encode } from '../../../engine/schema/codec.ts';
import type { Maze } from '../../../games/chase/rules/maze.ts';
import { gapBetween, placeOfGhost, placeOfRunner } from '../../../games/chase/rules/places.ts';
import { FORGIVEN_FRAMES, isInPlay, runBack } from '../../../games/chase/rules/runners.ts';
import { FRAME_RATE, stateSchema, TILE, type State } from '../../../games/chase/rules/state.ts';
import { DRAW_MS, type DistantPlayer, type Picture } from './distant-player.ts';

/** The fastest that anything truly moves, in tiles a millisecond. */
const TOP_SPEED = FRAME_RATE / 3 / 1000;

/** The master's state after each frame, from the match's journal. */
export function statesOf(build: GameBuild, recording: Recording): State[] {
  const replay = new Replay(build, recording);
  const states = [];
  for (;;) {
    states.push(decode(stateSchema, encode(build.rules.state, replay.match.state)));
    if (replay.isOver) break;
    replay.step();
  }
  if (!replay.isFaithful) throw new Error('The replay is not the match that was played.');
  return states;
}

export interface Share {
  good: number;
  all: number;
}

const shareOf = (verdicts: boolean[]): Share => ({
  good: verdicts.filter(Boolean).length,
  all: verdicts.length,
});

/** Holds what some players of one match were shown against what the master had. */
export function judgeFairness(players: DistantPlayer[], states: State[]) {
  const each = (judge: (player: DistantPlayer) => boolean[]) => shareOf(players.flatMap(judge));
  return {
    promptTurns: each(({ prompt }) => prompt),
    keptTurns: each((player) => keptTurns(player, states)),
    trueGhosts: each((player) => trueGhosts(player, states)),
    smoothMoves: each(smoothMoves),
  };
}

function tilesApart({ haunt }: Maze, drawn: Point, place: Point) {
  const gap = gapBetween(haunt, { x: drawn.x * TILE, y: drawn.y * TILE }, place);
  return Math.hypot(gap.x, gap.y) / TILE;
}

function trueGhosts({ pictures, match: { world } }: DistantPlayer, states: State[]) {
  return pictures.flatMap(({ at, ghosts }) => {
    const [state, next] = [states[Math.floor(at)], states[Math.floor(at) + 1]];
    if (state === undefined || next === undefined) return [];
    return [...ghosts].map(([id, drawn]) => {
      const [from, to] = [state, next].map((board) => {
        const ghost = board.ghosts.get(id);
        return ghost && placeOfGhost(world.haunt, board, id, ghost);
      });
      if (!drawn || !from || !to) return false;
      const gap = gapBetween(world.haunt, from, to);
      const place = { x: from.x + gap.x * (at % 1), y: from.y + gap.y * (at % 1) };
      return tilesApart(world, drawn, place) <= 0.5;
    });
  });
}

/** A late turn rewrites the last few frames, so a runner's way is read from a little later. */
function settledRunner(world: Maze, states: State[], frame: number, seat: number) {
  const later = states[frame + FORGIVEN_FRAMES];
  const runner = later?.runners.get(seat);
  const isRunning = (board?: State) => {
    const own = board?.runners.get(seat);
    return own !== undefined && isInPlay(own) && board?.readyFrames === 0;
  };
  if (!runner || !isRunning(later) || !isRunning(states[frame]))
    return states[frame]?.runners.get(seat);
  const past = { ...runner };
  for (let back = 0; back < FORGIVEN_FRAMES; back++) runBack(past, world.floor);
  return past;
}

function pairsOf(pictures: Picture[]) {
  return pictures.slice(1).map((after, index) => ({ before: pictures[index] ?? after, after }));
}

/** A turn is kept if the master's runner took that way within half a tile and four frames of it. */
function keptTurns({ pictures, match: { world, seat } }: DistantPlayer, states: State[]) {
  const turns = pairsOf(pictures).filter(
    ({ before, after }) =>
      before.isInPlay && after.isInPlay && !after.isReset && before.heading !== after.heading,
  );
  return turns
    .filter(({ after }) => after.at + 3 * FORGIVEN_FRAMES < states.length)
    .map(({ after: { at, heading, own } }) => {
      for (let frame = Math.floor(at) - FORGIVEN_FRAMES; frame <= at + FORGIVEN_FRAMES; frame++) {
        const [from, to] = [frame, frame + 1].map((on) => settledRunner(world, states, on, seat));
        if (!own || !from || from.heading === heading || to?.heading !== heading) continue;
        if (tilesApart(world, own, placeOfRunner(world.haunt, from)) <= 0.5) return true;
      }
      return false;
    });
}

/** From one picture to the next, a figure is smooth if it goes under half a tile beyond its run. */
function smoothMoves({ pictures, match: { world } }: DistantPlayer) {
  return pairsOf(pictures).flatMap(({ before, after }) => {
    if (before.isReset || after.isReset) return [];
    // A glide goes on between pictures, so one that was drawn late shows more of it.
    const gapMs = after.timeMs - before.timeMs;
    const allowed = 0.5 * Math.max(1, gapMs / DRAW_MS) + TOP_SPEED * gapMs;
    const moves = (kind: 'ghosts' | 'runners') =>
      [...after[kind]].flatMap(([id, to]) => {
        const from = before[kind].get(id);
        if (!from || !to) return [];
        return [tilesApart(world, from, { x: to.x * TILE, y: to.y * TILE }) <= allowed];
      });
    return [...moves('ghosts'), ...moves('runners')];
  });
}
