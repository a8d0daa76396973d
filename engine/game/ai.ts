import type { BotBrain } from './bots.ts';
import type { Command, Game, Scene } from './definition.ts';
import type { Random } from './random.ts';

/** What a task may read beside its input. */
export interface TaskContext<Briefing> {
  /** The key that `due` gave the task. */
  readonly key: number;
  /** The game's briefing on the frame that asked. The batch shares it, so change nothing in it. */
  readonly briefing: Briefing;
  /** Seeded by the room, the frame and the key, so the answer is the same wherever it runs. */
  readonly random: Random;
}

/** Runs one kind of task. Bound its work by a count, never by the clock. */
export interface TaskRunner<
  Input = unknown,
  Commands = Record<string, unknown>,
  Briefing = unknown,
> {
  /** Gives the commands to apply, at most 1,024, each of a kind that is `from: 'task'`. */
  run(input: Input, context: TaskContext<Briefing>): readonly Command<Commands>[];
}

/** A game's `ai` entry. */
export interface GameAi {
  /** Gives each kind of task its runner. The platform calls it; see {@link defineAi}. */
  prepare(world: unknown): Readonly<Record<string, TaskRunner>> & { readonly bots?: BotBrain };
}

/**
 * Gives each of a game's tasks its `run`, and its `bots` their `think`. `prepare` is called once for
 * each world on each slave, which makes it the place for search tables and other caches. No answer
 * may depend on them.
 */
export function defineAi<State, Options, World, View, Commands, Tasks, Briefing, Memory>(
  rules: Game<State, Options, World, View, Commands, Tasks, Briefing, Memory>,
  prepare: (
    world: World,
  ) => NoInfer<
    { [Name in keyof Tasks]: TaskRunner<Tasks[Name], Commands, Briefing> } & ([Memory] extends [
      undefined,
    ]
      ? unknown
      : { bots: BotBrain<Scene<View, Options, World>, Memory, Commands> })
  >,
): GameAi;
export function defineAi(_rules: Game, prepare: GameAi['prepare']): GameAi {
  return { prepare };
}
