export type { Addresses } from '../../engine/contracts/addresses.ts';
export type { Recording, RoomStatus, SeatGrant } from '../../engine/contracts/api/lobby.ts';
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
export { endingOf, isWatchable, wayForward, type Ending, type WayForward } from './endings.ts';
export { followPage } from './follow-page.ts';
export type { Status } from './link.ts';
export { loadPart } from './load-part.ts';
export type { Match, MatchEvents, MatchStatistics, Settlement } from './match.ts';
export { play, type ClientGame, type PlayOptions } from './play.ts';
export type { Playback, Progress } from './playback.ts';
export type { Moment } from './predictor.ts';
export { Reloader, type ReloadReason } from './reloader.ts';
export { Accounts } from './services/accounts.ts';
export { Chat, type ChatUpdate } from './services/chat.ts';
export { watch, type WatchedGame } from './watch.ts';
