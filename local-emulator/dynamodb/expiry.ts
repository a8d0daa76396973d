import { isRecord } from '../json.ts';
import type { Dynalite, Fields, Operation } from './dynalite.ts';
import { DynamoDbError } from './errors.ts';
import type { Table } from './tables.ts';

/** Deletes the items whose time to live ended before the cutoff. As on AWS, this is free. */
export async function sweepExpired(store: Dynalite, table: Table, cutoffMs: number): Promise<void> {
  if (table.timeToLiveAttribute === undefined) return;
  const isExpired = '#ttl < :cutoff';
  const call = (operation: Operation, input: Fields): Promise<Fields> => {
    const request = {
      TableName: table.name,
      ExpressionAttributeNames: { '#ttl': table.timeToLiveAttribute },
      ExpressionAttributeValues: { ':cutoff': { N: String(Math.floor(cutoffMs / 1000)) } },
      ...input,
    };
    return store.run(operation, store.validate(operation, request));
  };
  let startKey: unknown;
  do {
    const page = await call('Scan', { FilterExpression: isExpired, ExclusiveStartKey: startKey });
    for (const item of [page.Items].flat().filter(isRecord)) {
      const Key = Object.fromEntries(table.keyNames.map((name) => [name, item[name]]));
      // The condition spares an item that was renewed since the scan saw it.
      await call('DeleteItem', { Key, ConditionExpression: isExpired }).catch((error: unknown) => {
        if (!(error instanceof DynamoDbError)) throw error;
      });
    }
    startKey = page.LastEvaluatedKey;
  } while (startKey !== undefined);
}
