import { FRAME_MS } from './measures.ts';
import type { Corner, Farmer, Fight, RanchRoom, RanchView } from './state.ts';

/** With no seat, what an operator sees. Nobody is sent another's coins, offers or unplayed moves. */
export function viewFrom({ state, seats, frame, timeMs }: RanchRoom, viewer?: number): RanchView {
  const farmers = new Map<number, Farmer>();
  for (const [seat, { farm, walk, offer }] of state.visits) {
    const { nickname = '', isBot = false, isConnected = false } = seats.get(seat) ?? {};
    const isOwn = seat === viewer;
    farmers.set(seat, {
      nickname,
      isBot,
      isAway: !isConnected,
      walk,
      herd: isOwn ? [] : farm.herd,
      offer: isOwn || offer?.to === viewer ? offer : undefined,
    });
  }
  return {
    zeroMs: timeMs - frame * FRAME_MS,
    own: viewer === undefined ? undefined : state.visits.get(viewer)?.farm,
    farmers,
    fight: state.fight && fightSeenBy(state.fight, viewer),
  };
}

function fightSeenBy(fight: Fight, viewer: number | undefined): Fight {
  const seen = (corner: Corner): Corner =>
    fight.stage === 'shown' || corner.seat === viewer ? corner : { ...corner, moves: [] };
  return { ...fight, challenger: seen(fight.challenger), rival: seen(fight.rival) };
}
