import type { WallOptions } from '../../../engine/config.ts';
import { countTileTests, hasWallOptions, TILE_ID_MASK } from '../wall-options.ts';
import { hasProperty, isSameName, refuse } from './element.ts';
import type { Layer } from './layers.ts';
import type { MapObject } from './objects.ts';
import type { Scene } from './scene.ts';

/** What makes a cell a wall. */
export interface WallRule {
  /** Completes "Walls are …". */
  readonly description: string;
  readonly layers: readonly Layer[];
  readonly tileIds: ReadonlySet<number>;
  readonly objects: readonly MapObject[];
  /** Whether a cell with no tile on any of the layers is a wall. */
  readonly isEmptyWall: boolean;
}

const LISTED_TILES = 8;
const LISTED_LAYERS = 40;

/** The first rule that fits. There is no guess: a map that none fits is refused. */
export function chooseWallRule(scene: Scene, options: WallOptions): WallRule {
  if (hasWallOptions(options)) return explicitRule(scene, options);
  return (
    namedLayerRule(scene, ['collision', 'collisions']) ??
    propertyRule(scene, scene.layers, ['collides', 'ge_collide'], () => false) ??
    namedLayerRule(scene, ['wall', 'walls']) ??
    refuseWithAdvice(scene, 'the map does not say what a wall is.')
  );
}

function explicitRule(scene: Scene, options: WallOptions): WallRule {
  if (countTileTests(options) > 1) {
    throw new Error('Give only one of --wall-property, --wall-tiles and --floor-tiles.');
  }
  const { wallLayer, wallProperty, wallTiles, floorTiles } = options;
  const layers = wallLayer === undefined ? scene.layers : findLayers(scene, wallLayer);
  const within = (rule: WallRule): WallRule =>
    wallLayer === undefined
      ? rule
      : { ...rule, description: `${rule.description}, in ${nameLayers(layers)}` };
  if (wallTiles) return within(listRule(scene, layers, wallTiles, true));
  if (floorTiles) return within(listRule(scene, layers, floorTiles, false));
  if (wallProperty === undefined) return layerRule(scene, layers);
  return within(
    propertyRule(scene, layers, [wallProperty], ({ element }) =>
      hasProperty(element, [wallProperty]),
    ) ?? refuseWithAdvice(scene, `no placed tile or object has a true property "${wallProperty}".`),
  );
}

/** Layers by their name, their path, or that of a group around them. The exact spelling wins. */
function findLayers(scene: Scene, wanted: string): Layer[] {
  const having = (matches: (name: string) => boolean): Layer[] =>
    scene.layers.filter(({ path }) =>
      path.some((name, depth) => matches(name) || matches(path.slice(0, depth + 1).join('/'))),
    );
  const found = [
    scene.layers.filter(({ name }) => name === wanted),
    having((name) => name === wanted),
    having((name) => isSameName(name, wanted)),
  ].find((layers) => layers.length > 0);
  return found ?? refuseWithAdvice(scene, `no tile or object layer is named "${wanted}".`);
}

function namedLayerRule(scene: Scene, names: readonly string[]): WallRule | undefined {
  const layers = scene.layers.filter((layer) => names.some((name) => isSameName(name, layer.name)));
  return layers.length > 0 ? layerRule(scene, layers) : undefined;
}

function layerRule(scene: Scene, layers: readonly Layer[]): WallRule {
  return {
    description: `whatever is in ${nameLayers(layers)}`,
    layers,
    tileIds: new Set(countTiles(scene, layers).keys()),
    objects: objectsIn(scene, layers),
    isEmptyWall: false,
  };
}

function propertyRule(
  scene: Scene,
  layers: readonly Layer[],
  names: readonly string[],
  isWallObject: (object: MapObject) => boolean,
): WallRule | undefined {
  const placed = [...countTiles(scene, layers).keys()];
  const tileIds = new Set(placed.filter((id) => scene.tilesets.hasProperty(id, names)));
  const objects = objectsIn(scene, layers).filter(
    (object) => tileIds.has(object.tileId) || isWallObject(object),
  );
  if (tileIds.size === 0 && objects.length === 0) return undefined;
  const property = names.map((name) => `"${name}"`).join(' or ');
  const description = `the tiles whose property ${property} is true`;
  return { description, layers, tileIds, objects, isEmptyWall: false };
}

/** In the list, 0 stands for a cell with no tile. */
function listRule(
  scene: Scene,
  layers: readonly Layer[],
  ids: readonly number[],
  listsWalls: boolean,
): WallRule {
  const listed = new Set(ids.map((id) => id & TILE_ID_MASK));
  const placed = [...countTiles(scene, layers).keys()];
  const list = [...listed].join(', ');
  if (!listed.has(0) && !placed.some((id) => listed.has(id))) {
    refuseWithAdvice(scene, `none of the tiles ${list} is placed. Ids are as in the file, from 1.`);
  }
  const tileIds = new Set(placed.filter((id) => listed.has(id) === listsWalls));
  return {
    description: listsWalls ? `the tiles ${list}` : `all but the tiles ${list}`,
    layers,
    tileIds,
    objects: objectsIn(scene, layers).filter(({ tileId }) => tileIds.has(tileId)),
    isEmptyWall: listed.has(0) === listsWalls,
  };
}

function objectsIn(scene: Scene, layers: readonly Layer[]): MapObject[] {
  const wanted = new Set(layers);
  return scene.objects.filter(({ layer }) => wanted.has(layer));
}

/** How often each tile is placed, in a cell or as an object. */
function countTiles(scene: Scene, layers: readonly Layer[]): Map<number, number> {
  const counts = new Map<number, number>();
  const count = (id: number): void => {
    if (id !== 0) counts.set(id, (counts.get(id) ?? 0) + 1);
  };
  for (const layer of layers) scene.tiles.get(layer)?.forEach(count);
  for (const { tileId } of objectsIn(scene, layers)) count(tileId);
  return counts;
}

function nameLayers(layers: readonly Layer[]): string {
  return `${layers.length === 1 ? 'layer' : 'layers'} ${listLayerNames(layers)}`;
}

function listLayerNames(layers: readonly Layer[]): string {
  const names = layers.slice(0, LISTED_LAYERS).map(({ path }) => JSON.stringify(path.join('/')));
  return `${names.join(', ') || 'none'}${layers.length > LISTED_LAYERS ? ', …' : ''}`;
}

function refuseWithAdvice(scene: Scene, problem: string): never {
  const commonest = [...countTiles(scene, scene.layers)]
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, LISTED_TILES)
    .map(([id, count]) => `${id} (×${count})`);
  const lines = [
    problem,
    `Layers: ${listLayerNames(scene.layers)}`,
    `Commonest tiles: ${commonest.join(', ') || 'none'}`,
    'Name a layer "collision", or give --wall-layer NAME, --wall-property NAME, --wall-tiles 1,2 or --floor-tiles 1,2.',
    "In the config, a map's entry takes them as wallLayer, wallProperty, wallTiles and floorTiles.",
  ];
  return refuse(scene.map, lines.join('\n  '));
}
