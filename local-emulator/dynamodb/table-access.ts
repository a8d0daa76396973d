import { isRecord } from '../json.ts';
import type { Fields } from './dynalite.ts';

/** What a call asks of one table. */
export interface TableAccess {
  readonly tableName: string;
  readonly isConsistent: boolean;
  /** Items, keys or key conditions: each holds a partition key. */
  readonly keyed: readonly unknown[];
}

/** `input` has been validated, which also turns a key expression into `KeyConditions`. */
export function tableAccesses(input: Fields): TableAccess[] {
  if (!isRecord(input.RequestItems)) {
    const keyed = [input.Item, input.Key, input.KeyConditions];
    return [{ tableName: String(input.TableName), isConsistent: isConsistent(input), keyed }];
  }
  return Object.entries(input.RequestItems).map(([tableName, requests]) => ({
    tableName,
    isConsistent: isConsistent(requests),
    keyed: Array.isArray(requests)
      ? requests.map((each) => at(each, 'PutRequest', 'Item') ?? at(each, 'DeleteRequest', 'Key'))
      : [at(requests, 'Keys')].flat(),
  }));
}

/** The values of IAM's `dynamodb:LeadingKeys`. */
export function leadingKeys({ keyed }: TableAccess, partitionKey: string): string[] {
  return keyed.flatMap((holder) => {
    const given = at(holder, partitionKey);
    const values = [at(given, 'AttributeValueList') ?? given].flat();
    return values.filter(isRecord).map((value) => String(Object.values(value)[0]));
  });
}

function isConsistent(request: unknown): boolean {
  return at(request, 'ConsistentRead') === true;
}

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}
