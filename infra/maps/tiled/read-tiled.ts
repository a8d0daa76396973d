import type { WallOptions } from '../../../engine/config.ts';
import { Tile, type GridMap } from '../../../engine/world/grid-map.ts';
import { hasProperty, type Element } from './element.ts';
import { readDocument } from './read-document.ts';
import { Scene } from './scene.ts';
import { findStarts } from './starts.ts';
import { chooseWallRule, type WallRule } from './wall-rules.ts';

const LISTED_LINES = 5;

/** Reads an orthogonal Tiled map. The first note gives the rule that found the walls. */
export function readTiledMap(
  file: string,
  options: WallOptions,
): { map: GridMap; notes: string[] } {
  const scene = new Scene(readDocument(file, 'map'));
  const rule = chooseWallRule(scene, options);
  const tiles = paintTileWalls(scene, rule);
  const idleObjects = paintObjectWalls(scene, rule, tiles);
  const lostStarts = paintStarts(scene, tiles);
  const shifted = rule.layers
    .filter((layer) => scene.tiles.has(layer) && (layer.offset.x !== 0 || layer.offset.y !== 0))
    .map(({ element }) => element);
  const { width, height } = scene.bounds;
  return {
    map: { width, height, tiles, wraps: hasProperty(scene.map, ['wraps']) },
    notes: [
      `Walls are ${rule.description}.`,
      ...noteOn(idleObjects, "Objects that cover no cell's centre make no wall"),
      ...noteOn(lostStarts, 'Starts in a wall or off the map are left out'),
      ...noteOn(shifted, "A tile layer's offset moves only its picture, not its cells"),
    ],
  };
}

function paintTileWalls(scene: Scene, { layers, tileIds, isEmptyWall }: WallRule): Uint8Array {
  const grids = layers.flatMap((layer) => scene.tiles.get(layer) ?? []);
  return new Uint8Array(scene.bounds.width * scene.bounds.height).map((_, cell) => {
    let isEmpty = true;
    for (const ids of grids) {
      const id = ids[cell] ?? 0;
      if (tileIds.has(id)) return Tile.wall;
      isEmpty &&= id === 0;
    }
    return isEmpty && isEmptyWall ? Tile.wall : Tile.floor;
  });
}

/** Returns the objects that made no wall. */
function paintObjectWalls(scene: Scene, rule: WallRule, tiles: Uint8Array): Element[] {
  const idle: Element[] = [];
  for (const object of rule.objects) {
    const cells = scene.cellsUnder(object);
    for (const cell of cells) tiles[cell] = Tile.wall;
    if (cells.length === 0) idle.push(object.element);
  }
  return idle;
}

/** Returns the starts that found no floor. */
function paintStarts(scene: Scene, tiles: Uint8Array): Element[] {
  const lost: Element[] = [];
  for (const { element, tile, cells } of findStarts(scene)) {
    const open = cells.filter((cell) => tiles[cell] !== Tile.wall);
    for (const cell of open) tiles[cell] = tile;
    if (open.length === 0) lost.push(element);
  }
  return lost;
}

function noteOn(elements: readonly Element[], what: string): string[] {
  if (elements.length === 0) return [];
  const lines = elements.slice(0, LISTED_LINES).map(({ line }) => `line ${line}`);
  const more = elements.length - lines.length;
  return [`${what}: ${lines.join(', ')}${more > 0 ? ` and ${more} more` : ''}.`];
}
