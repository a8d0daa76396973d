/** What a player can ask of a life cycle. A seat's later request replaces its earlier one. */
export type SeatRequest = 'start' | 'stop';

/** All that a life cycle goes by. It is journalled, so a replay starts and ends on the same frames. */
export interface Gathering {
  /** The game's own `players`. */
  readonly players: { readonly min: number; readonly max: number };
  /** The seats that are taken, by number. A bot never asks for anything. */
  readonly seats: ReadonlyMap<number, { readonly isConnected: boolean; readonly isBot: boolean }>;
  /** The seat that has been held longest. */
  readonly owner: number | undefined;
  /** By seat. A request stands until its player leaves. */
  readonly requests: ReadonlyMap<number, SeatRequest>;
  /** Whether `starts` has been true. */
  readonly isStarted: boolean;
}

/** When a match starts and ends. Both functions must be pure. The rules can still `end()` it. */
export interface LifeCycle {
  /** Whose requests are taken. */
  readonly askers: 'nobody' | 'owner' | 'players';
  /** Asked on each frame until it is true. The game does not `step` before that. */
  starts(gathering: Gathering): boolean;
  /** Asked on each frame, also before the start. */
  ends(gathering: Gathering): boolean;
}

/** Starts once `players.min` have come, and ends when the last has left. */
export const automatic: LifeCycle = {
  askers: 'nobody',
  starts: ({ seats, players }) => seats.size >= players.min,
  ends: ({ seats, isStarted }) => isStarted && seats.size === 0,
};

/** The owner starts it, given `players.min`, and stops it. It too ends when the last has left. */
export const manual: LifeCycle = {
  askers: 'owner',
  starts: (gathering) => ownerAsks(gathering, 'start') && automatic.starts(gathering),
  ends: (gathering) => ownerAsks(gathering, 'stop') || automatic.ends(gathering),
};

function ownerAsks({ owner, requests }: Gathering, request: SeatRequest): boolean {
  return owner !== undefined && requests.get(owner) === request;
}

/** A room's creator may ask for `manual` in place of `automatic`, but not of a game's own. */
export function lifeCycleOf(
  { lifeCycle = automatic }: { readonly lifeCycle?: LifeCycle },
  isManual = false,
): LifeCycle {
  return isManual && lifeCycle === automatic ? manual : lifeCycle;
}

export function mayAsk({ askers }: LifeCycle, isOwner: boolean): boolean {
  return askers === 'players' || (askers === 'owner' && isOwner);
}
