import type { Page, PageRequest } from '../../../engine/contracts/api/paging.ts';

/** One page of a bounded list that is in memory. Its cursor is a key, so it outlasts changes. */
export function pageFrom<Item>(
  all: Iterable<Item>,
  keyOf: (item: Item) => string,
  { cursor = '', limit }: PageRequest,
): Page<Item> {
  const rest = [...all]
    .filter((item) => keyOf(item) > cursor)
    .sort((first, second) => (keyOf(first) < keyOf(second) ? -1 : 1));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return { items: rest.slice(0, limit), next: last === undefined ? undefined : keyOf(last) };
}
