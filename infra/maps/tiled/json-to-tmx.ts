import { childOf, isTrue, refuse, SAVE_AGAIN, type Element } from './element.ts';

/** JSON's lists, and what TMX calls an item of each. */
const ITEM_KINDS: ReadonlyMap<string, string> = new Map([
  ['tilesets', 'tileset'],
  ['objects', 'object'],
  ['chunks', 'chunk'],
]);

const LAYER_KINDS: ReadonlyMap<string, string> = new Map([
  ['tilelayer', 'layer'],
  ['objectgroup', 'objectgroup'],
  ['imagelayer', 'imagelayer'],
  ['group', 'group'],
]);

/** The shapes that JSON marks with a flag and TMX with a child. */
const FLAGGED_SHAPES = ['ellipse', 'capsule', 'point'];

/** Gives a JSON document the shape of its TMX twin. Old files do not say what kind they are. */
export function fromJson(root: Element, expectedKind: string): Element {
  const kind = root.attributes['type'] ?? expectedKind;
  if (kind === 'map' && !childOf(root, 'layers')) {
    refuse(root, 'this JSON has no "layers", so it is no Tiled map. Export the map from Tiled.');
  }
  return convert(root, kind);
}

function convert(json: Element, kind: string): Element {
  const children = json.children.flatMap(convertMember);
  if (kind === 'layer') return { ...json, kind, children: [dataOf(json, children)] };
  if (kind === 'chunk') return { ...json, ...cellsOf(json), kind, children: [] };
  const shapes = FLAGGED_SHAPES.filter((shape) => isTrue(json.attributes[shape]));
  return {
    ...json,
    kind,
    children: [...children, ...shapes.map((shape) => leaf(json, shape, {}))],
  };
}

function convertMember(member: Element): Element[] {
  const itemKind = ITEM_KINDS.get(member.kind);
  if (itemKind !== undefined) return member.children.map((item) => convert(item, itemKind));
  switch (member.kind) {
    case 'layers':
      return member.children.map((layer) => convert(layer, layerKind(layer)));
    case 'properties':
      return [propertiesOf(member)];
    case 'tiles':
      // Before Tiled 1.2 a tile's id was its key.
      return member.children.map((tile) =>
        convert({ ...tile, attributes: { id: tile.kind, ...tile.attributes } }, 'tile'),
      );
    case 'tileproperties':
      return member.children.map((tile) => ({
        ...leaf(tile, 'tile', { id: tile.kind }),
        children: [propertiesOf(tile)],
      }));
    case 'polygon':
    case 'polyline': {
      const points = member.children.map(
        ({ attributes }) => `${attributes['x']},${attributes['y']}`,
      );
      return [leaf(member, member.kind, { points: points.join(' ') })];
    }
    default:
      return [convert(member, member.kind)];
  }
}

function layerKind(layer: Element): string {
  const type = layer.attributes['type'] ?? '';
  return LAYER_KINDS.get(type) ?? refuse(layer, `"${type}" is no type of layer. ${SAVE_AGAIN}`);
}

/** Properties are a list of names and values, or before Tiled 1.2 a plain object. */
function propertiesOf(json: Element): Element {
  const plain = Object.entries(json.attributes).map(([name, value]) =>
    leaf(json, 'property', { name, value }),
  );
  return { ...json, kind: 'properties', children: [...json.children, ...plain] };
}

function dataOf(layer: Element, children: readonly Element[]): Element {
  const { encoding = 'csv', compression = '' } = layer.attributes;
  return {
    ...leaf(layer, 'data', { encoding, compression }),
    ...cellsOf(layer),
    children: children.filter((child) => child.kind === 'chunk'),
  };
}

function cellsOf(json: Element): Pick<Element, 'line' | 'text'> {
  const { line, text } = childOf(json, 'data') ?? { ...json, text: json.attributes['data'] ?? '' };
  return { line, text };
}

function leaf({ file, line }: Element, kind: string, attributes: Element['attributes']): Element {
  return { kind, file, line, attributes, children: [], text: '' };
}
