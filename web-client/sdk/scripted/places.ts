import {
  issuePlaceTicket,
  SCRIPTED_PLAYERS_PER_CALL,
  seatScriptedPlayers,
  type OperatorPlace,
} from '../../../engine/contracts/api/control.ts';
import type { ApiClient } from '../api/api-client.ts';
import type { Match } from '../match.ts';
import { play, type ClientGame } from '../play.ts';

/** Connects to a place that an operator holds. Any seat of their own is left alone. */
export function playPlace(api: ApiClient, game: ClientGame, place: OperatorPlace): Promise<Match> {
  const { roomId, placeId } = place;
  const ticket = async (): Promise<string> =>
    (await api.call(issuePlaceTicket, { roomId, placeId })).ticket;
  return play(api, game, { takenSeat: place, ticket });
}

/** Seats as many of `wanted` scripted players as one call does. */
export async function seatScripted(
  api: ApiClient,
  game: ClientGame,
  roomId: string,
  wanted: number,
): Promise<Match[]> {
  const count = Math.min(wanted, SCRIPTED_PLAYERS_PER_CALL);
  const { places } = await api.call(seatScriptedPlayers, { roomId, count });
  return Promise.all(places.map((place) => playPlace(api, game, place)));
}
