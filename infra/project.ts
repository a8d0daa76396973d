import { join, resolve } from 'node:path';
import type { GameEntry, WallOptions } from '../engine/config.ts';
import { isGame, type Game } from '../engine/game/definition.ts';
import { hashGameCode } from './bundling/code-hash.ts';
import { CONFIG_FILE_NAME, loadConfig, type ProjectConfig } from './config-file.ts';
import { importDefault } from './default-export.ts';
import { findGameFiles, type GameFiles } from './game-files.ts';
import {
  compileMaps,
  hasMapsFolder,
  listMapNames,
  type GameMaps,
  type MapChoices,
} from './maps/game-maps.ts';

export interface ProjectOptions {
  /** The folder that holds `ghostloop.config.ts`. */
  readonly directory: string;
  /** A map's name, or a file relative to `directory`, for every game with maps to play on. */
  readonly map?: string | undefined;
  /** What a wall is in `map`. */
  readonly walls?: WallOptions | undefined;
  /** Told how each Tiled map was read. */
  readonly onMapNote?: ((note: string) => void) | undefined;
}

/** A config and the games that it lists. All paths are absolute. */
export interface Project {
  readonly directory: string;
  readonly configFile: string;
  readonly config: ProjectConfig;
  readonly games: readonly ProjectGame[];
}

export interface ProjectGame extends GameMaps {
  readonly folder: string;
  readonly files: GameFiles;
  readonly rules: Game;
  /** Changes with the game's rules, AI and maps, and with the engine code that they use. */
  readonly codeHash: string;
}

/** Loads and checks a project's config, its games' rules and their maps. */
export async function loadProject(options: ProjectOptions): Promise<Project> {
  const directory = resolve(options.directory);
  const configFile = join(directory, CONFIG_FILE_NAME);
  const config = await loadConfig(configFile);
  const { map, walls, onMapNote: onNote } = options;
  const takers = map === undefined ? [] : gamesThatTake(map, directory, config.games);
  const games = await Promise.all(
    config.games.map((entry) => {
      const choice = takers.includes(entry) ? { chosen: map, walls } : { chosen: entry.map };
      const choices = { directory, entries: entry.maps, onNote, ...choice };
      return loadGame(resolve(directory, entry.folder), choices);
    }),
  );
  checkIdsDiffer(games);
  return { directory, configFile, config, games };
}

/** A name is for the games that have such a map, and a file for all that have any. */
function gamesThatTake(map: string, directory: string, games: readonly GameEntry[]): GameEntry[] {
  const withMaps = games.filter(
    ({ folder, maps }) => maps !== undefined || hasMapsFolder(resolve(directory, folder)),
  );
  if (withMaps.length === 0) {
    throw new Error(`No game here has a maps folder, so none plays on ${map}. Leave it out.`);
  }
  const withName = withMaps.filter(({ folder, maps }) =>
    listMapNames(resolve(directory, folder), { directory, entries: maps }).includes(map),
  );
  return withName.length > 0 ? withName : withMaps;
}

async function loadGame(folder: string, choices: MapChoices): Promise<ProjectGame> {
  const files = findGameFiles(folder);
  const maps = compileMaps(folder, choices);
  const [rules, codeHash] = await Promise.all([loadRules(files), hashGameCode(files, maps)]);
  return { folder, files, rules, codeHash, ...maps };
}

async function loadRules(files: GameFiles): Promise<Game> {
  const rules = await importDefault(files.rules);
  if (!isGame(rules)) {
    throw new Error(`${files.rules} exports no game. Write: export default defineGame({ … })`);
  }
  if (files.ai === undefined && Object.keys(rules.tasks ?? {}).length > 0) {
    throw new Error(`${files.rules} has tasks, but nothing runs them. Add an ai.ts beside it.`);
  }
  return rules;
}

function checkIdsDiffer(games: readonly ProjectGame[]): void {
  for (const game of games) {
    const first = games.find((other) => other.rules.id === game.rules.id);
    if (first && first !== game) {
      const folders = `${first.folder} and ${game.folder}`;
      throw new Error(`${folders} both have the id "${game.rules.id}". Give each game its own.`);
    }
  }
}
