import type { ComponentType } from 'preact';
import type { ListedGame } from './catalog.ts';
import type { Route } from './route.ts';

export interface ScreenProps {
  readonly games: readonly ListedGame[];
  readonly route: Route;
  /** Starts the screen afresh. */
  readonly onAgain: () => void;
}

type Load = () => Promise<{ default: ComponentType<ScreenProps> }>;

/** The screens that are loaded only when opened, by the first part of their route. */
export const LAZY_SCREENS = new Map<string, Load>([
  ['account', () => import('./accounts/account-screen.tsx')],
  ['rooms', () => import('./lobby/rooms-screen.tsx')],
  ['room', () => import('./lobby/room-screen.tsx')],
  ['join', () => import('./lobby/join-screen.tsx')],
  ['watch', () => import('./match/watch-screen.tsx')],
  ['scores', () => import('./scores/scores-screen.tsx')],
  ['friends', () => import('./social/friends-screen.tsx')],
  ['console', () => import('../console/console-screen.tsx')],
]);
