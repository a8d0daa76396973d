import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { packMap } from '../../engine/world/packed-map.ts';
import { MapError } from './map-error.ts';
import { readMap } from './read-map.ts';

/** A game's maps, compiled. */
export interface GameMaps {
  /** Packed maps by name, which is the file's name less its extension. */
  readonly maps: Readonly<Record<string, string>>;
  /** The map that is played unless a room names another; '' if the game has none. */
  readonly defaultMap: string;
}

/** Hidden files, and the credits and scenarios that usually come with maps. */
const COMPANION_FILE = /^\.|\.(md|scen)$/i;

export function hasMapsFolder(gameFolder: string): boolean {
  return existsSync(join(gameFolder, 'maps'));
}

/** Compiles the maps in a game's `maps` folder. `chosenFile` joins them as the default. */
export function compileMaps(gameFolder: string, chosenFile?: string): GameMaps {
  const files = listMapFiles(gameFolder);
  const chosenName = chosenFile === undefined ? undefined : parse(chosenFile).name;
  if (chosenFile !== undefined) files.set(parse(chosenFile).name, chosenFile);

  const sorted = [...files].toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    maps: Object.fromEntries(sorted.map(([name, file]) => [name, packMap(readMap(file))])),
    defaultMap: chosenName ?? (files.has('default') ? 'default' : (sorted[0]?.[0] ?? '')),
  };
}

function listMapFiles(gameFolder: string): Map<string, string> {
  const files = new Map<string, string>();
  if (!hasMapsFolder(gameFolder)) return files;
  for (const fileName of readdirSync(join(gameFolder, 'maps'))) {
    const file = join(gameFolder, 'maps', fileName);
    if (COMPANION_FILE.test(fileName) || statSync(file).isDirectory()) continue;
    const { name } = parse(fileName);
    const namesake = files.get(name);
    if (namesake !== undefined) {
      throw new MapError(file, undefined, `${namesake} is also named "${name}". Rename one.`);
    }
    files.set(name, file);
  }
  return files;
}
