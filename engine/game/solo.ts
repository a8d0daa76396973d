import type { Game } from './definition.ts';
import { lifeCycleOf, type SeatRequest } from './life-cycle.ts';

export const SOLO_SEAT = 0;

/** A player who is alone owns the room, and has asked to start if the life cycle lets them. */
export function soloRequests(rules: Pick<Game, 'lifeCycle'>): Map<number, SeatRequest> {
  return new Map(lifeCycleOf(rules).askers === 'nobody' ? [] : [[SOLO_SEAT, 'start']]);
}

/** Whether the game allows offline play, and would start with one player. */
export function canPlayOffline(
  rules: Pick<Game, 'playsOffline' | 'save' | 'players' | 'lifeCycle'>,
): boolean {
  const { playsOffline = true, players } = rules;
  if (!playsOffline || rules.save || players.min > 1) return false;
  return lifeCycleOf(rules).starts({
    players,
    seats: new Map([[SOLO_SEAT, { isConnected: true, isBot: false }]]),
    owner: SOLO_SEAT,
    requests: soloRequests(rules),
    isStarted: false,
  });
}
