export type { Addresses, Recording, RoomStatus, SeatGrant } from '../../engine/contracts/http.ts';
export {
  ApiClient,
  fetchAddresses,
  PlatformError,
  type RoomOptions,
  type TokenStore,
} from './api-client.ts';
export type { Socket } from './dialer.ts';
export { onArrowKey, onSwipe } from './directions.ts';
export {
  defineDrawing,
  showMatch,
  type Drawing,
  type Readout,
  type Stage,
  type Surface,
} from './drawing.ts';
export type { Ending, Status } from './link.ts';
export type { Match, MatchEvents, MatchStatistics, Settlement } from './match.ts';
export { play, type ClientGame, type PlayOptions } from './play.ts';
export type { Moment } from './predictor.ts';
