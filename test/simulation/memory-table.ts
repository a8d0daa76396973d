import type {
  Change,
  Condition,
  Item,
  Key,
  Range,
  Table,
  Value,
} from '../../functions/store/table.ts';

function holds(condition: Condition | undefined, item: Item): boolean {
  switch (condition?.kind) {
    case undefined:
      return true;
    case 'all':
      return condition.of.every((part) => holds(part, item));
    case 'any':
      return condition.of.some((part) => holds(part, item));
    case 'exists':
      return condition.name in item;
    case 'missing':
      return !(condition.name in item);
    case '=':
      return item[condition.name] === condition.value;
    case '<>':
      return item[condition.name] !== condition.value;
    case '<': {
      const value = item[condition.name];
      return (
        value !== undefined && typeof value === typeof condition.value && value < condition.value
      );
    }
  }
}

/** A table in memory. A call takes effect before it returns. The table contract holds it to DynamoDB. */
export class MemoryTable implements Table {
  readonly #partitions = new Map<string, Map<string, Item>>();

  peek({ partition, sort }: Key) {
    return this.#partitions.get(partition)?.get(sort);
  }

  /** Every item whose partition starts with `prefix`. */
  scan(prefix: string) {
    return [...this.#partitions]
      .filter(([partition]) => partition.startsWith(prefix))
      .flatMap(([, items]) => [...items.values()]);
  }

  async get(key: Key) {
    return this.peek(key);
  }

  async query(partition: string) {
    const items = [...(this.#partitions.get(partition) ?? [])];
    return items.sort(([first], [second]) => (first < second ? -1 : 1)).map(([, item]) => item);
  }

  async page(partition: string, { prefix = '', after, isDescending, limit }: Range) {
    if (after && !after.startsWith(prefix)) throw new Error('The starting key is out of range.');
    const items = (await this.query(partition)).filter(({ sk }) => {
      const isPast = !after || (isDescending ? String(sk) < after : String(sk) > after);
      return isPast && String(sk).startsWith(prefix);
    });
    return (isDescending ? items.reverse() : items).slice(0, limit);
  }

  async update(key: Key, { set, add = {}, remove = [], only, returns }: Change) {
    const before = this.peek(key) ?? {};
    if (!holds(only, before)) return undefined;
    const after: Record<string, Value> = { ...before, ...set, pk: key.partition, sk: key.sort };
    for (const [name, amount] of Object.entries(add))
      after[name] = Number(after[name] ?? 0) + amount;
    for (const name of remove) delete after[name];
    const items = this.#partitions.get(key.partition) ?? new Map();
    this.#partitions.set(key.partition, items.set(key.sort, after));
    return returns === undefined ? {} : { before, after }[returns];
  }

  async delete(key: Key, only?: Condition) {
    const before = this.peek(key);
    if (!holds(only, before ?? {})) return undefined;
    this.#partitions.get(key.partition)?.delete(key.sort);
    return before;
  }
}
