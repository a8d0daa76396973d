import { childOf, childrenOf, isSameName, refuse, SAVE_AGAIN, type Element } from './element.ts';
import type { Layer } from './layers.ts';
import { readLinked } from './read-document.ts';
import { tileIdOf } from './tile-data.ts';
import type { Tilesets } from './tilesets.ts';

/** An object, with whatever it takes from its template. */
export interface MapObject {
  readonly element: Element;
  readonly layer: Layer;
  /** The tile that it shows, or 0. */
  readonly tileId: number;
}

export function listObjects(layers: readonly Layer[], tilesets: Tilesets): MapObject[] {
  const templates = new Map<string, Element>();
  const complete = (element: Element, layer: Layer): MapObject => {
    const source = element.attributes['template'];
    if (source === undefined) return { element, layer, tileId: tileIdOf(element) };
    const template =
      templates.get(source) ??
      readLinked(element, source, 'template', "it holds this object's shape");
    templates.set(source, template);
    const base =
      childOf(template, 'object') ?? refuse(template, `there is no object. ${SAVE_AGAIN}`);
    const baseId = tileIdOf(base);
    const tileId = tileIdOf(element) || (baseId && tilesets.fromTemplate(template, baseId));
    return { element: inherit(element, base), layer, tileId };
  };
  return layers.flatMap((layer) =>
    childrenOf(layer.element, 'object').map((element) => complete(element, layer)),
  );
}

function inherit(object: Element, base: Element): Element {
  const own = childOf(object, 'properties')?.children ?? [];
  const isOverridden = ({ attributes }: Element): boolean =>
    own.some((other) => isSameName(other.attributes['name'] ?? '', attributes['name'] ?? ''));
  const inherited = base.children.map((child) =>
    child.kind === 'properties'
      ? { ...child, children: child.children.filter((property) => !isOverridden(property)) }
      : child,
  );
  return {
    ...object,
    attributes: { ...base.attributes, ...object.attributes },
    children: [...object.children, ...inherited],
  };
}
