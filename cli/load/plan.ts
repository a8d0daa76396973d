import { chooseSettings } from '../../engine/game/build.ts';
import type { Project, ProjectGame } from '../../infra/project.ts';
import type { PlayFlags } from './play-flags.ts';

export interface LoadPlan {
  readonly game: ProjectGame;
  readonly rooms: number;
  readonly players: number;
  readonly options: Readonly<Record<string, string>>;
  readonly seconds: number;
  readonly rate?: number | undefined;
  readonly chaos?: boolean | undefined;
}

/** Throws if the game cannot be played in this way, before anything is started. */
export function planOf(
  project: Project,
  flags: PlayFlags & Pick<LoadPlan, 'rooms' | 'chaos'>,
): LoadPlan {
  const game = gameOf(project, flags.game);
  const {
    rooms,
    seconds,
    rate,
    chaos,
    players = game.rules.players.min,
    set: options = {},
  } = flags;
  const plan = { game, rooms, players, options, seconds, rate, chaos };
  checkPlan(plan);
  return plan;
}

function gameOf({ games }: Project, id: string | undefined): ProjectGame {
  const game = games.find(({ rules }) => id === undefined || rules.id === id);
  if (game !== undefined) return game;
  throw new Error(
    `There is no game "${id}". The games are: ${games.map(({ rules }) => rules.id).join(', ')}.`,
  );
}

function checkPlan({ game, players, options, rate }: LoadPlan): void {
  const { id, players: range } = game.rules;
  chooseSettings(game, options);
  if (players < range.min || players > range.max) {
    throw new Error(`"${id}" takes ${range.min} to ${range.max} players a room. Change --players.`);
  }
  if (game.rules.script === undefined && rate !== 0) {
    throw new Error(`"${id}" has no script for players to follow. Add one, or pass --rate 0.`);
  }
}
