import { childOf, numberOf, parseDecimal, refuse, SAVE_AGAIN, type Element } from './element.ts';
import type { Box, Point } from './layers.ts';

/** An object's outline before it is turned, in pixels from the object's position. */
export interface Shape {
  readonly box: Box;
  /** How many edges `contains` looks at. */
  readonly cost: number;
  /** Asked only of points in the box. */
  contains(x: number, y: number): boolean;
}

/** `tileset` is that of a tile placed as an object. */
export function shapeOf(object: Element, tileset: Element | undefined): Shape {
  const polygon = childOf(object, 'polygon');
  if (polygon) return polygonShape(pointsOf(polygon));
  const hasNoArea = ['point', 'polyline', 'text'].some((kind) => childOf(object, kind));
  const width = hasNoArea ? 0 : numberOf(object, 'width', 0);
  const height = hasNoArea ? 0 : numberOf(object, 'height', 0);
  if (tileset) return { box: tileBox(tileset, width, height), cost: 1, contains: () => true };
  const box = {
    x: Math.min(0, width),
    y: Math.min(0, height),
    width: Math.abs(width),
    height: Math.abs(height),
  };
  if (childOf(object, 'ellipse')) return roundedShape(box, box.width / 2, box.height / 2);
  const radius = Math.min(box.width, box.height) / 2;
  if (childOf(object, 'capsule')) return roundedShape(box, radius, radius);
  return { box, cost: 1, contains: () => true };
}

/** A tile stands on its bottom left corner, unless its tileset names another point. */
function tileBox(tileset: Element, ownWidth: number, ownHeight: number): Box {
  const width = ownWidth || numberOf(tileset, 'tilewidth');
  const height = ownHeight || numberOf(tileset, 'tileheight');
  const { objectalignment = 'unspecified' } = tileset.attributes;
  const anchor = objectalignment === 'unspecified' ? 'bottomleft' : objectalignment;
  const share = (start: string, end: string): number => {
    if (anchor.includes(start)) return 0;
    return anchor.includes(end) ? 1 : 0.5;
  };
  return { x: -width * share('left', 'right'), y: -height * share('top', 'bottom'), width, height };
}

function roundedShape(box: Box, radiusX: number, radiusY: number): Shape {
  const pastStraight = (fromStart: number, size: number, radius: number): number =>
    Math.max(0, Math.abs(fromStart - size / 2) - (size / 2 - radius)) / radius;
  return {
    box,
    cost: 1,
    contains: (x, y) =>
      pastStraight(x - box.x, box.width, radiusX) ** 2 +
        pastStraight(y - box.y, box.height, radiusY) ** 2 <=
      1,
  };
}

function pointsOf(polygon: Element): Point[] {
  const pairs = (polygon.attributes['points'] ?? '').trim().split(/\s+/);
  return pairs.map((pair) => {
    const [x = NaN, y = NaN, ...rest] = pair.split(',').map(parseDecimal);
    if (Number.isNaN(x + y) || rest.length > 0) {
      refuse(polygon, `"${pair}" is no point of a polygon. ${SAVE_AGAIN}`);
    }
    return { x, y };
  });
}

export function boxOf(points: readonly Point[]): Box {
  const x = points.reduce((least, point) => Math.min(least, point.x), Infinity);
  const y = points.reduce((least, point) => Math.min(least, point.y), Infinity);
  const width = points.reduce((most, point) => Math.max(most, point.x - x), 0);
  const height = points.reduce((most, point) => Math.max(most, point.y - y), 0);
  return { x, y, width, height };
}

/** A point is inside if a ray from it crosses an odd number of edges. */
function polygonShape(points: readonly Point[]): Shape {
  const edges = points.map((to, index) => ({ from: points.at(index - 1) ?? to, to }));
  return {
    box: boxOf(points),
    cost: edges.length,
    contains(x, y) {
      let isInside = false;
      for (const { from, to } of edges) {
        if (from.y > y === to.y > y) continue;
        if (x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)) isInside = !isInside;
      }
      return isInside;
    },
  };
}
