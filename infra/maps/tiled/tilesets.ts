import { TILE_ID_MASK } from '../wall-options.ts';
import {
  childOf,
  childrenOf,
  hasProperty,
  refuse,
  SAVE_AGAIN,
  wholeOf,
  type Element,
} from './element.ts';
import { linkedPath, readLinked } from './read-document.ts';

interface Entry {
  readonly reference: Element;
  readonly firstId: number;
  loaded?: { readonly tileset: Element; readonly tiles: ReadonlyMap<number, readonly Element[]> };
}

/** A map's tilesets. One in a file of its own is read only when something depends on it. */
export class Tilesets {
  readonly #map: Element;
  readonly #entries: readonly Entry[];

  constructor(map: Element) {
    this.#map = map;
    this.#entries = childrenOf(map, 'tileset')
      .map((reference) => ({ reference, firstId: wholeOf(reference, 'firstgid', 1, TILE_ID_MASK) }))
      .toSorted((a, b) => a.firstId - b.firstId);
  }

  /** Whether a tile has a true property of one of these names. */
  hasProperty(id: number, names: readonly string[]): boolean {
    const entry = this.#entryOf(id);
    // A map written by a script may have no tileset, and then its tiles have no properties.
    if (!entry) return false;
    const need = `its tiles' properties may mark walls (--wall-layer and --wall-tiles need no tileset)`;
    const tiles = load(entry, need).tiles.get(id - entry.firstId) ?? [];
    return tiles.some((tile) => hasProperty(tile, names));
  }

  /** The tileset of a tile that is placed as an object. */
  tilesetOf(id: number): Element {
    const entry =
      this.#entryOf(id) ??
      refuse(this.#map, `tile ${id} is in none of the map's tilesets. Add its tileset in Tiled.`);
    return load(entry, 'it says how its tiles lie as objects').tileset;
  }

  /** The map's id for a tile that a template counts in its own way. */
  fromTemplate(template: Element, id: number): number {
    const own = childOf(template, 'tileset');
    const entry = own && this.#entries.find(({ reference }) => pathOf(reference) === pathOf(own));
    if (!entry) refuse(template, `the map does not list this template's tileset. ${SAVE_AGAIN}`);
    return id - wholeOf(own, 'firstgid', 1, TILE_ID_MASK) + entry.firstId;
  }

  #entryOf(id: number): Entry | undefined {
    return this.#entries.findLast(({ firstId }) => firstId <= id);
  }
}

function pathOf(reference: Element): string {
  return linkedPath(reference, reference.attributes['source'] ?? '');
}

function load(entry: Entry, need: string): NonNullable<Entry['loaded']> {
  if (entry.loaded) return entry.loaded;
  const { reference } = entry;
  const { source } = reference.attributes;
  const tileset = source === undefined ? reference : readLinked(reference, source, 'tileset', need);
  // Old JSON describes one tile in two places.
  const tiles = new Map<number, Element[]>();
  for (const tile of childrenOf(tileset, 'tile')) {
    const id = wholeOf(tile, 'id', 0, TILE_ID_MASK);
    tiles.set(id, [...(tiles.get(id) ?? []), tile]);
  }
  entry.loaded = { tileset, tiles };
  return entry.loaded;
}
