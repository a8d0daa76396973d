import type { ReadonlyVec } from 'ghostloop';
import { Buckets } from './buckets.ts';
import { isVisible } from './fighters.ts';
import { isClear } from './floor.ts';
import { SIGHT } from './measures.ts';
import { leadersOf } from './scoreboard.ts';
import type { ArenaRoom, Fighter, Figure, Shot, State, View } from './state.ts';

/** What all of one frame's views are made from. */
interface Survey {
  readonly frame: number;
  readonly fighters: Buckets<Fighter>;
  readonly shots: Buckets<Shot>;
  readonly pads: Buckets<ReadonlyVec>;
  readonly leaders: View['leaders'];
}

/** Only a cache: views are made between frames, when nothing moves. */
const surveys = new WeakMap<State, Survey>();

function surveyOf(room: ArenaRoom): Survey {
  const { state, world, frame } = room;
  const known = surveys.get(state);
  if (known?.frame === frame) return known;
  const survey = {
    frame,
    fighters: new Buckets(state.fighters, isVisible),
    shots: new Buckets(state.shots),
    pads: new Buckets(world.pads.entries()),
    leaders: leadersOf(room),
  };
  surveys.set(state, survey);
  return survey;
}

/** All that is within `SIGHT` of a fighter with no wall between, and nothing else. */
export function viewFrom(room: ArenaRoom, seat: number): View {
  const { grid } = room.world;
  const own = room.state.fighters.get(seat);
  const { fighters, shots, pads, leaders } = surveyOf(room);
  const view = emptyView(room.state, own, leaders);
  if (own === undefined || !isVisible(own)) return view;
  fighters.forEachWithin(own, SIGHT, (fighter, other) => {
    if (other !== seat && isClear(grid, own, fighter)) {
      view.others.set(other, figureOf(room, fighter, other));
    }
  });
  shots.forEachWithin(own, SIGHT, (shot, key) => {
    if (isClear(grid, own, shot)) view.shots.set(key, shot);
  });
  pads.forEachWithin(own, SIGHT, (place, index) => {
    const pad = room.state.pads[index];
    if (pad?.waitFrames === 0 && isClear(grid, own, place)) view.pickups.set(index, pad.pickup);
  });
  return view;
}

export function wholeMap(room: ArenaRoom): View {
  const { state } = room;
  const view = { ...emptyView(state, undefined, leadersOf(room)), shots: state.shots };
  for (const [seat, fighter] of state.fighters) {
    if (isVisible(fighter)) view.others.set(seat, figureOf(room, fighter, seat));
  }
  for (const [index, { pickup, waitFrames }] of state.pads.entries()) {
    if (waitFrames === 0) view.pickups.set(index, pickup);
  }
  return view;
}

function emptyView(state: State, own: Fighter | undefined, leaders: View['leaders']): View {
  return {
    framesLeft: state.framesLeft,
    age: 0,
    own,
    others: new Map(),
    shots: new Map(),
    pickups: new Map(),
    leaders,
    fighterCount: state.fighters.size,
  };
}

function figureOf({ seats }: ArenaRoom, fighter: Fighter, seat: number): Figure {
  const { x, y, kind, move, aim, wounds, hitsTaken, power } = fighter;
  const nickname = kind === 'player' ? (seats.get(seat)?.nickname ?? '') : '';
  const isShielded = fighter.shieldFrames > 0;
  return { x, y, kind, move, aim, wounds, hitsTaken, power, isShielded, nickname };
}
