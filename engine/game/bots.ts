import type { Schema } from '../schema/schema.ts';
import type { Command, Game, Room, Scene } from './definition.ts';
import type { OptionValues } from './options.ts';
import type { Random } from './random.ts';

/** Bots think as tasks of this kind, so no game may give the name to a task of its own. */
export const BOTS = 'bots';

const THOUGHTS_PER_SECOND = 10;
const DEFAULT_DELAY_FRAMES = 2;
const DEFAULT_SCRIPT_RATE = 3;

/** How a game's bots sit and when they think. Their `think` is in the game's `ai` entry. */
export interface BotsDefinition<Memory, State, Options, World> {
  /** What a bot keeps between thoughts. It travels with each of them, so keep it small. */
  readonly memory: Schema<Memory>;
  /** Makes a new bot's memory, just before the game's `join` seats it. */
  setup(room: Room<State, Options, World>, seat: number): NoInfer<Memory>;
  /** The most bots that a room can have beyond its players' seats. 0 unless given. */
  readonly max?: number;
  /** How many of those a room has, unless its operator says otherwise. 0 unless given. */
  count?(options: Options): number;
  /** The nickname of the bot in a seat. */
  name?(seat: number): string;
  /** The bot thinks on the frames that this divides. Ten times a second unless given. */
  thinkFrames?(room: Room<State, Options, World>, seat: number): number;
  /** Its commands apply this many frames after the view that it saw. 2 unless given. */
  readonly delayFrames?: number;
}

/** A bot's mind. Bound its work by a count, never by the clock. */
export interface BotBrain<
  GameScene = Scene<unknown, OptionValues, unknown>,
  Memory = unknown,
  Commands = Record<string, unknown>,
> {
  /**
   * Gives up to 16 of a player's commands. The scene is the bot's own copy of what a player in its
   * seat would be sent. Change `memory` in place.
   */
  think(scene: GameScene, memory: Memory, random: Random): readonly Command<Commands>[];
}

export function hasBots({ bots, script }: Pick<Game, 'bots' | 'script'>): boolean {
  return bots !== undefined || script !== undefined;
}

/** The kinds of task that need the game's `ai` entry. */
export function aiKindsOf({ tasks = {}, bots }: Pick<Game, 'tasks' | 'bots'>): string[] {
  return [...Object.keys(tasks), ...(bots ? [BOTS] : [])];
}

export function botDelayOf({ bots }: Pick<Game, 'bots'>): number {
  return bots?.delayFrames ?? DEFAULT_DELAY_FRAMES;
}

/** How many commands a second one of a game's scripted players sends. */
export function scriptRateOf({
  scriptRate = DEFAULT_SCRIPT_RATE,
}: Pick<Game, 'scriptRate'>): number {
  return scriptRate;
}

export function usualThinkFramesOf(game: Game): number {
  return Math.ceil(game.frameRate / (game.bots ? THOUGHTS_PER_SECOND : scriptRateOf(game)));
}
