import { join, resolve } from 'node:path';
import { isGame, type Game } from '../engine/game/definition.ts';
import { hashGameCode } from './bundling/code-hash.ts';
import { CONFIG_FILE_NAME, loadConfig, type ProjectConfig } from './config-file.ts';
import { importDefault } from './default-export.ts';
import { findGameFiles, type GameFiles } from './game-files.ts';
import { compileMaps, hasMapsFolder, type GameMaps } from './maps/game-maps.ts';

export interface ProjectOptions {
  /** The folder that holds `ghostloop.config.ts`. */
  readonly directory: string;
  /** A map file, relative to `directory`, for every game that has a `maps` folder to play on. */
  readonly map?: string | undefined;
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
  const games = await Promise.all(
    config.games.map((entry) => {
      const folder = resolve(directory, entry.folder);
      const map = (hasMapsFolder(folder) ? options.map : undefined) ?? entry.map;
      return loadGame(folder, map === undefined ? undefined : resolve(directory, map));
    }),
  );
  if (options.map !== undefined && !games.some((game) => hasMapsFolder(game.folder))) {
    throw new Error(
      `No game here has a maps folder, so none plays on ${options.map}. Leave it out.`,
    );
  }
  checkIdsDiffer(games);
  return { directory, configFile, config, games };
}

async function loadGame(folder: string, mapFile: string | undefined): Promise<ProjectGame> {
  const files = findGameFiles(folder);
  const maps = compileMaps(folder, mapFile);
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
