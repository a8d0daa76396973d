import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import type { MapEntry, MazeOptions, WallOptions } from '../../engine/config.ts';
import type { GridMap } from '../../engine/world/grid-map.ts';
import { MapError } from '../../engine/world/map-error.ts';
import { packMap } from '../../engine/world/packed-map.ts';
import { generateMaze } from './generate-maze.ts';
import { checkHasFloor, explainMap } from './read-map.ts';
import { isTiledCompanion } from './tiled/companions.ts';
import { hasWallOptions } from './wall-options.ts';

/** A game's maps, compiled. */
export interface GameMaps {
  /** Packed maps by name: the config's name for one, or else its file's less the extension. */
  readonly maps: Readonly<Record<string, string>>;
  /** The map that is played unless a room names another; '' if the game has none. */
  readonly defaultMap: string;
}

/** What a project adds to the files in a game's `maps` folder. */
export interface MapChoices {
  /** The folder that paths start from. */
  readonly directory?: string;
  /** The config's named maps. */
  readonly entries?: Readonly<Record<string, MapEntry>> | undefined;
  /** The default map: a name, or a file that joins the others. */
  readonly chosen?: string | undefined;
  /** For the chosen map, in place of any in its entry. */
  readonly walls?: WallOptions | undefined;
  /** Told how each Tiled map was read. */
  readonly onNote?: ((note: string) => void) | undefined;
  /** Given this, a map that cannot be read is reported and left as '', and the rest are read. */
  readonly onError?: (error: unknown) => void;
}

type Source = { readonly maze: MazeOptions } | (WallOptions & { readonly file: string });

/** Hidden files, editors' backups, a file manager's own, and the credits and scenarios that come with maps. */
const COMPANION_FILE = /^[.#]|~$|^(thumbs\.db|desktop\.ini)$|\.(md|scen)$/i;

export function hasMapsFolder(gameFolder: string): boolean {
  return existsSync(join(gameFolder, 'maps'));
}

/** Compiles the maps in a game's `maps` folder, and those that the project adds. */
export function compileMaps(gameFolder: string, choices: MapChoices = {}): GameMaps {
  const sources = listSources(gameFolder, choices);
  const chosenName = choose(sources, choices);
  const sorted = [...sources].toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    maps: Object.fromEntries(sorted.map(([name, source]) => [name, compile(source, choices)])),
    defaultMap: chosenName ?? (sources.has('default') ? 'default' : (sorted[0]?.[0] ?? '')),
  };
}

/** The names of a game's maps, found without reading them. */
export function listMapNames(gameFolder: string, choices: MapChoices): string[] {
  return [...listSources(gameFolder, choices).keys()];
}

function compile(source: Source, choices: MapChoices): string {
  try {
    return packMap(load(source, choices));
  } catch (error) {
    if (choices.onError === undefined) throw error;
    choices.onError(error);
    return '';
  }
}

function load(source: Source, { onNote }: MapChoices): GridMap {
  if ('maze' in source) return generateMaze(source.maze);
  const { map, notes } = checkHasFloor(source.file, explainMap(source.file, source));
  for (const note of notes) onNote?.(`${source.file}: ${note}`);
  return map;
}

function listSources(gameFolder: string, choices: MapChoices): Map<string, Source> {
  const { directory = '.', entries = {} } = choices;
  const files = listMapFiles(gameFolder);
  const named = Object.entries(entries).map(([name, entry]): [string, Source] => {
    if ('maze' in entry) return [name, entry];
    const file = entry.file === undefined ? files.get(name) : resolve(directory, entry.file);
    if (file !== undefined) return [name, { ...entry, file }];
    const problem = `no file here is named "${name}", as a map in the config is.`;
    const fix = 'Correct the name, or give that map a file.';
    throw new MapError(join(gameFolder, 'maps'), undefined, `${problem} ${fix}`);
  });
  // A file that the config speaks for may not be readable without its options.
  const unnamed = [...files]
    .filter(([, file]) => !named.some(([, source]) => isFrom(source, file)))
    .map(([name, file]): [string, Source] => [name, { file }]);
  return new Map([...unnamed, ...named]);
}

function isFrom(source: Source, file: string): boolean {
  return 'file' in source && source.file === file;
}

/** Puts the chosen map among the sources, and gives its name. */
function choose(sources: Map<string, Source>, choices: MapChoices): string | undefined {
  const { directory = '.', chosen, walls = {} } = choices;
  if (chosen === undefined) return undefined;
  const file = resolve(directory, chosen);
  const all = [...sources];
  const known = all.find(([name]) => name === chosen) ?? all.find(([, one]) => isFrom(one, file));
  if (!known && parse(chosen).ext === '' && !existsSync(file)) {
    const names = all.map(([name]) => name).join(', ') || 'none';
    throw new Error(
      `No map is named "${chosen}". Give a file, or one of the game's maps: ${names}.`,
    );
  }
  const [name, source] = known ?? [parse(file).name, { file }];
  if (!hasWallOptions(walls)) sources.set(name, source);
  else if ('file' in source) sources.set(name, { ...walls, file: source.file });
  else
    throw new Error(`"${name}" is a generated maze, which takes no wall options. Leave them out.`);
  return name;
}

function listMapFiles(gameFolder: string): Map<string, string> {
  const files = new Map<string, string>();
  if (!hasMapsFolder(gameFolder)) return files;
  for (const fileName of readdirSync(join(gameFolder, 'maps'))) {
    const file = resolve(gameFolder, 'maps', fileName);
    if (COMPANION_FILE.test(fileName) || statSync(file).isDirectory()) continue;
    if (isTiledCompanion(file)) continue;
    const { name } = parse(fileName);
    const namesake = files.get(name);
    if (namesake !== undefined) {
      throw new MapError(file, undefined, `${namesake} is also named "${name}". Rename one.`);
    }
    files.set(name, file);
  }
  return files;
}
