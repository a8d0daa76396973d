import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { storeOn, type Store } from '../store/store.ts';
import type { ClientSettings } from './client-settings.ts';
import { DynamoTable } from './dynamo-table.ts';
import { setting } from './environment.ts';

export function openStore(settings: ClientSettings): Store {
  return storeOn(new DynamoTable(new DynamoDBClient(settings), setting('tableName')));
}
