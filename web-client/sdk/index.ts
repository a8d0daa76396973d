export type { Addresses } from '../../engine/contracts/addresses.ts';
export type { Recording, RoomStatus, SeatGrant } from '../../engine/contracts/api/lobby.ts';
export { canPlayOffline } from '../../engine/game/solo.ts';
export type { Insight } from '../../engine/protocol/insight.ts';
export {
  ApiClient,
  fetchAddresses,
  PlatformError,
  type RoomOptions,
  type TokenStore,
} from './api-client.ts';
export { linkQualityOf, type LinkQuality } from './checks/link-quality.ts';
export type { Socket } from './dialer.ts';
export {
  defineDrawing,
  type Drawing,
  type Painter,
  type Readout,
  type Stage,
  type Surface,
} from './drawing.ts';
export {
  endingOf,
  isWatchable,
  offlineReasonFor,
  wayForward,
  type Ending,
  type WayForward,
} from './endings.ts';
export { followPage } from './follow-page.ts';
export { Glide, type GlideSetup, type Point } from './glide.ts';
export { onDirection } from './input/directions.ts';
export { enableSensor } from './input/sensors.ts';
export type { Status } from './link.ts';
export { loadPart } from './load-part.ts';
export type { Match, MatchEvents, MatchStatistics, Settlement } from './match.ts';
export { followChanges } from './output/follow-changes.ts';
export { createSpeaker, type Speaker } from './output/speaker.ts';
export type { Sound, Tone } from './output/synthesizer.ts';
export { vibrate } from './output/vibrate.ts';
export {
  playBundledOffline as playOffline,
  type OfflineGame,
  type OfflineOptions,
} from './offline/play-offline.ts';
export { serveTasks } from './offline/serve-tasks.ts';
export type { TaskWorker } from './offline/worker-slaves.ts';
export { play, type ClientGame, type PlayOptions } from './play.ts';
export type { Playback, Progress } from './playback.ts';
export type { Moment } from './predictor.ts';
export { Preferences, type SwitchName } from './preferences.ts';
export { Reloader, type ReloadReason } from './reloader.ts';
export { Accounts } from './services/accounts.ts';
export { Chat, type ChatUpdate } from './services/chat.ts';
export { showMatch, type ShowOptions } from './show-match.ts';
export { slaveColor } from './slave-color.ts';
export { watchBundled as watch, type WatchedGame } from './watch.ts';
