// `ghostloop/cdk`: the construct, a stack that holds it, and the call that makes their `bundle`.
export type { EventDetails } from '../engine/contracts/events.ts';
export { bundleGames, type GamesBundle } from './stack/games-bundle.ts';
export { Ghostloop } from './stack/ghostloop.ts';
export type { GhostloopProps } from './stack/props.ts';
export { GhostloopStack, type GhostloopStackProps } from './stack/stack.ts';
