import * as v from 'valibot';

export const MAX_PAGE_ITEMS = 100;

/** A whole number in a query string, where it comes as text. */
export function wholeNumber(min: number, max: number): v.GenericSchema<string | number, number> {
  return v.message(
    v.pipe(
      v.union([v.pipe(v.string(), v.digits()), v.number()]),
      v.transform(Number),
      v.integer(),
      v.minValue(min),
      v.maxValue(max),
    ),
    `give a whole number from ${min} to ${max}.`,
  );
}

/** Spread these into the request of a route that lists. */
export const pageFields = {
  cursor: v.optional(v.pipe(v.string(), v.maxLength(256))),
  limit: v.optional(wholeNumber(1, MAX_PAGE_ITEMS), 20),
};

export interface PageRequest {
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
  readonly limit: number;
}

/** One page of a list. */
export interface Page<Item> {
  /** At most `limit` of them. */
  readonly items: Item[];
  /** Missing on the last page. */
  readonly next?: string | undefined;
}

export function pageOf<Item>(
  item: v.GenericSchema<unknown, Item>,
): v.GenericSchema<unknown, Page<Item>> {
  return v.object({ items: v.array(item), next: v.optional(v.string()) });
}
