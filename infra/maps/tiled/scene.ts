import { MAX_SHAPE_TESTS } from '../limits.ts';
import { numberOf, refuse, wholeOf, type Element } from './element.ts';
import { listLayers, readTiles, type Box, type Layer, type Point } from './layers.ts';
import { listObjects, type MapObject } from './objects.ts';
import { boxOf, shapeOf, type Shape } from './shapes.ts';
import { Tilesets } from './tilesets.ts';

const MAX_TILE_PIXELS = 2 ** 16;

/** A shape, and the way between its own pixels and the map's cells. */
interface Placed {
  readonly shape: Shape;
  toCells(x: number, y: number): Point;
  fromCells(x: number, y: number): Point;
}

/** All that a Tiled map holds, laid on one grid. */
export class Scene {
  readonly map: Element;
  readonly bounds: Box;
  readonly layers: readonly Layer[];
  readonly tiles: ReadonlyMap<Layer, Uint32Array>;
  readonly objects: readonly MapObject[];
  readonly tilesets: Tilesets;
  #shapeTests = 0;

  constructor(map: Element) {
    const { orientation = 'orthogonal' } = map.attributes;
    if (orientation !== 'orthogonal') {
      refuse(
        map,
        `this map is ${orientation}, and only orthogonal maps are read. Change its Orientation in Tiled.`,
      );
    }
    this.map = map;
    this.layers = listLayers(map);
    ({ bounds: this.bounds, tiles: this.tiles } = readTiles(map, this.layers));
    this.tilesets = new Tilesets(map);
    this.objects = listObjects(this.layers, this.tilesets);
  }

  /** The cells whose centres an object covers. Of its edges, the top and the left are inside. */
  cellsUnder(object: MapObject): number[] {
    const placed = this.#place(object);
    const { shape } = placed;
    const { box } = shape;
    const { left, top, right, bottom } = this.#reach(placed);
    this.#shapeTests += Math.max(0, right - left) * Math.max(0, bottom - top) * shape.cost;
    if (this.#shapeTests > MAX_SHAPE_TESTS) {
      refuse(
        object.element,
        'the objects up to here are too many and too large. Paint them as tiles.',
      );
    }
    const cells: number[] = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const { x, y } = placed.fromCells(column + 0.5, row + 0.5);
        const isInBox = x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
        if (isInBox && shape.contains(x, y)) cells.push(row * this.bounds.width + column);
      }
    }
    return cells;
  }

  /** The cell that holds an object's middle, unless that is off the map. */
  cellAt(object: MapObject): number | undefined {
    const placed = this.#place(object);
    const { box } = placed.shape;
    const { x, y } = placed.toCells(box.x + box.width / 2, box.y + box.height / 2);
    const { width, height } = this.bounds;
    const isOnMap = x >= 0 && y >= 0 && x < width && y < height;
    return isOnMap ? Math.floor(y) * width + Math.floor(x) : undefined;
  }

  #reach(placed: Placed): Record<'left' | 'top' | 'right' | 'bottom', number> {
    const { x, y, width, height } = placed.shape.box;
    const box = boxOf(
      [x, x + width].flatMap((side) => [placed.toCells(side, y), placed.toCells(side, y + height)]),
    );
    return {
      left: Math.max(0, Math.floor(box.x)),
      top: Math.max(0, Math.floor(box.y)),
      right: Math.min(this.bounds.width, Math.ceil(box.x + box.width)),
      bottom: Math.min(this.bounds.height, Math.ceil(box.y + box.height)),
    };
  }

  #place({ element, layer, tileId }: MapObject): Placed {
    const cellWidth = wholeOf(this.map, 'tilewidth', 1, MAX_TILE_PIXELS);
    const cellHeight = wholeOf(this.map, 'tileheight', 1, MAX_TILE_PIXELS);
    const left = numberOf(element, 'x', 0) + layer.offset.x - this.bounds.x * cellWidth;
    const top = numberOf(element, 'y', 0) + layer.offset.y - this.bounds.y * cellHeight;
    const { cos, sin } = turn(numberOf(element, 'rotation', 0));
    return {
      shape: shapeOf(element, tileId === 0 ? undefined : this.tilesets.tilesetOf(tileId)),
      toCells: (x, y) => ({
        x: (left + x * cos - y * sin) / cellWidth,
        y: (top + x * sin + y * cos) / cellHeight,
      }),
      fromCells(column, row) {
        const x = column * cellWidth - left;
        const y = row * cellHeight - top;
        return { x: x * cos + y * sin, y: y * cos - x * sin };
      },
    };
  }
}

/** Quarter turns are made exact, or an edge through cell centres would come out ragged. */
function turn(degrees: number): { cos: number; sin: number } {
  const radians = (degrees * Math.PI) / 180;
  const tidy = (value: number): number => (degrees % 90 === 0 ? Math.round(value) : value);
  return { cos: tidy(Math.cos(radians)), sin: tidy(Math.sin(radians)) };
}
