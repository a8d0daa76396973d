import type {
  AttributeValue,
  DeleteItemCommandInput,
  GetItemCommandInput,
  QueryCommandInput,
  UpdateItemCommandInput,
} from '@aws-sdk/client-dynamodb';
import type { Attributes } from './dynamo-expressions.ts';
import type { SignedClient } from './signed-client.ts';

interface DynamoReply {
  readonly Item?: Attributes | undefined;
  readonly Items?: Attributes[] | undefined;
  readonly Attributes?: Attributes | undefined;
  readonly LastEvaluatedKey?: Record<string, AttributeValue> | undefined;
}

/** The calls that a table makes. The SDK's `DynamoDB` has them too, for a user's own credentials. */
export interface DynamoCalls {
  getItem(input: GetItemCommandInput): Promise<DynamoReply>;
  query(input: QueryCommandInput): Promise<DynamoReply>;
  updateItem(input: UpdateItemCommandInput): Promise<DynamoReply>;
  deleteItem(input: DeleteItemCommandInput): Promise<DynamoReply>;
}

export function dynamoCalls(client: SignedClient): DynamoCalls {
  function operation(name: string, isWrite = false): (input: object) => Promise<DynamoReply> {
    const headers = {
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-target': `DynamoDB_20120810.${name}`,
    };
    return async (input) => {
      const body = JSON.stringify(input, withBytesInBase64);
      // Each item is checked by the store that reads it.
      const reply: DynamoReply = JSON.parse(
        (await client.call({ method: 'POST', path: '/', headers, body, isWrite })).body,
      );
      return reply;
    };
  }
  return {
    getItem: operation('GetItem'),
    query: operation('Query'),
    updateItem: operation('UpdateItem', true),
    deleteItem: operation('DeleteItem', true),
  };
}

function withBytesInBase64(_name: string, value: unknown): unknown {
  const bytes = value instanceof Object && 'B' in value && value.B;
  return bytes instanceof Uint8Array ? { B: Buffer.from(bytes).toString('base64') } : value;
}
