import { DynamoDB, type DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import { DynamoTable } from '../../functions/aws/dynamo-table.ts';
import { storeOn, type Store } from '../../functions/store/store.ts';

/** Opens a deployment's table for as long as `work` takes. */
export async function withStore<Result>(
  config: DynamoDBClientConfig,
  tableName: string,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  // The SDK is pinned, so its warning about what later releases will need is only noise.
  process.env['AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED'] ??= 'true';
  const requestHandler = { requestTimeout: 10_000, throwOnRequestTimeout: true };
  const client = new DynamoDB({ requestHandler, ...config });
  try {
    return await work(storeOn(new DynamoTable(client, tableName)));
  } finally {
    client.destroy();
  }
}
