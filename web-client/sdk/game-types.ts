import type { Game } from '../../engine/game/definition.ts';
import type { Match } from './match.ts';
import type { Moment } from './predictor.ts';

/** Whatever `defineGame` returns. */
export type AnyGame = Pick<Game, 'id' | 'players' | 'frameRate'>;

export type TypesOf<Rules> =
  Rules extends Game<
    infer State,
    infer Options,
    infer World,
    infer View,
    infer Commands,
    infer Tasks,
    infer Briefing
  >
    ? {
        view: View;
        options: Options;
        world: World;
        commands: Commands;
        state: State;
        tasks: Tasks;
        briefing: Briefing;
      }
    : never;

/** The arguments of each command, less those that the rules' type says no player may send. */
export type CommandsOf<Rules, Commands = TypesOf<Rules>['commands']> = {
  [
    Name in keyof Commands as Rules extends { commands: Record<Name, { from: 'task' | 'system' }> }
      ? never
      : Name
  ]: Commands[Name];
};

/** A game's view: `ViewOf<typeof rules>`. */
export type ViewOf<Rules> = TypesOf<Rules>['view'];

/** A match of a game: `MatchOf<typeof rules>`. */
export type MatchOf<Rules> = Match<
  ViewOf<Rules>,
  TypesOf<Rules>['options'],
  TypesOf<Rules>['world'],
  CommandsOf<Rules>
>;

/** What `moment()` gives in a game: `MomentOf<typeof rules>`. */
export type MomentOf<Rules> = Moment<
  ViewOf<Rules>,
  TypesOf<Rules>['options'],
  TypesOf<Rules>['world']
>;

/** Any of a game's options: `OptionsOf<typeof rules>`. */
export type OptionsOf<Rules, Options = TypesOf<Rules>['options']> = {
  // A game with no options has `Record<string, never>`, which would forbid `map` too.
  readonly [
    Name in keyof Options as [Options[Name]] extends [never] ? never : Name
  ]?: Options[Name];
};
