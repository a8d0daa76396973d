export type Value = string | number | boolean | Uint8Array;
export type Item = Readonly<Record<string, Value>>;

export interface Key {
  readonly partition: string;
  readonly sort: string;
}

export type Condition =
  | { readonly kind: '=' | '<>' | '<'; readonly name: string; readonly value: string | number }
  | { readonly kind: 'exists' | 'missing'; readonly name: string }
  | { readonly kind: 'all' | 'any'; readonly of: readonly Condition[] };

/** Builds conditions. As in DynamoDB, a missing attribute is not equal to, or below, anything. */
export const when = {
  equal: (name: string, value: string | number): Condition => ({ kind: '=', name, value }),
  unequal: (name: string, value: string | number): Condition => ({ kind: '<>', name, value }),
  below: (name: string, value: number): Condition => ({ kind: '<', name, value }),
  exists: (name: string): Condition => ({ kind: 'exists', name }),
  missing: (name: string): Condition => ({ kind: 'missing', name }),
  all: (...of: Condition[]): Condition => ({ kind: 'all', of }),
  any: (...of: Condition[]): Condition => ({ kind: 'any', of }),
};

/** One atomic write. It makes the item if there is none. */
export interface Change {
  readonly set?: Item;
  readonly add?: Readonly<Record<string, number>>;
  readonly remove?: readonly string[];
  readonly only?: Condition;
  /** Which version of the item to give back. With none, the result is an empty item. */
  readonly returns?: 'before' | 'after';
}

export interface Range {
  /** Only sort keys that start with this. */
  readonly prefix?: string | undefined;
  /** Only those that come after this key, in the order asked for. It must have the prefix. */
  readonly after?: string | undefined;
  readonly isDescending?: boolean | undefined;
  readonly limit: number;
}

/**
 * The little of DynamoDB that the platform needs: consistent reads and single-item conditional
 * writes. A call that rejects may or may not have been carried out.
 */
export interface Table {
  get(key: Key): Promise<Item | undefined>;
  /** A whole partition, in the order of its sort keys. */
  query(partition: string): Promise<Item[]>;
  /** Part of a partition. Only a page of a megabyte may hold fewer items than there are. */
  page(partition: string, range: Range): Promise<Item[]>;
  /** `undefined` if the condition did not hold. */
  update(key: Key, change: Change): Promise<Item | undefined>;
  /** The item that was deleted; `undefined` if there was none, or the condition did not hold. */
  delete(key: Key, only?: Condition): Promise<Item | undefined>;
}
