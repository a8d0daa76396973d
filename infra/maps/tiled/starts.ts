import { Tile } from '../../../engine/world/grid-map.ts';
import type { Element } from './element.ts';
import type { MapObject } from './objects.ts';
import type { Scene } from './scene.ts';

/** Cells that an object or a tile layer marks as starts. */
export interface Start {
  readonly element: Element;
  readonly tile: number;
  readonly cells: readonly number[];
}

const PLACE = '(start|spawn)(point|position)?s?';
const PLAYER = new RegExp(`^(players?(${PLACE})?|${PLACE}(players?)?)$`);
const GHOST = new RegExp(`^((ghosts?|enemy|enemies)(${PLACE})?|${PLACE}(ghosts?|enemy|enemies))$`);

export function findStarts(scene: Scene): Start[] {
  const painted = [...scene.tiles].flatMap(([{ name, element }, ids]) => {
    const tile = startNamed([name]);
    if (tile === undefined) return [];
    const cells: number[] = [];
    for (let cell = 0; cell < ids.length; cell++) if (ids[cell] !== 0) cells.push(cell);
    return cells.length > 0 ? [{ element, tile, cells }] : [];
  });
  const placed = scene.objects.flatMap((object) => {
    const { element, layer } = object;
    const { class: className = '', type = '', name = '' } = element.attributes;
    const tile = startNamed([className, type, name, layer.name]);
    return tile === undefined ? [] : [{ element, tile, cells: cellsOf(scene, object) }];
  });
  return [...painted, ...placed];
}

/** A "spawn" in a layer named "ghosts" is a ghost's, so any mention of ghosts wins. */
function startNamed(names: readonly string[]): number | undefined {
  const words = names.map((name) => name.toLowerCase().replaceAll(/[\s\d_-]/g, ''));
  if (words.some((word) => GHOST.test(word))) return Tile.ghostStart;
  return words.some((word) => PLAYER.test(word)) ? Tile.playerStart : undefined;
}

function cellsOf(scene: Scene, object: MapObject): number[] {
  const covered = scene.cellsUnder(object);
  const middle = scene.cellAt(object);
  return covered.length > 0 || middle === undefined ? covered : [middle];
}
