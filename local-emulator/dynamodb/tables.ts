import * as v from 'valibot';
import { regionalArn } from '../stack/account.ts';
import type { Stack } from '../stack/stack.ts';
import { notModelled } from '../stack/template.ts';

const keySchema = v.object({ AttributeName: v.string(), KeyType: v.picklist(['HASH', 'RANGE']) });
const tableSchema = v.object({
  KeySchema: v.tupleWithRest([keySchema], keySchema),
  AttributeDefinitions: v.array(v.object({ AttributeName: v.string(), AttributeType: v.string() })),
  TimeToLiveSpecification: v.optional(
    v.object({ AttributeName: v.optional(v.string()), Enabled: v.boolean() }),
  ),
  GlobalSecondaryIndexes: notModelled('Secondary indexes'),
  LocalSecondaryIndexes: notModelled('Secondary indexes'),
});

export interface Table {
  readonly name: string;
  readonly arn: string;
  readonly partitionKey: string;
  readonly keyNames: readonly string[];
  readonly timeToLiveAttribute: string | undefined;
  /** What DescribeTable answers. */
  readonly description: object;
}

export function readTables(stack: Stack): Table[] {
  return ['AWS::DynamoDB::Table', 'AWS::DynamoDB::GlobalTable']
    .flatMap((type) => stack.resources(type, tableSchema))
    .map(({ ref, properties: { KeySchema, AttributeDefinitions, TimeToLiveSpecification } }) => {
      const arn = regionalArn('dynamodb', `table/${ref}`);
      return {
        name: ref,
        arn,
        partitionKey: KeySchema[0].AttributeName,
        keyNames: KeySchema.map(({ AttributeName }) => AttributeName),
        timeToLiveAttribute: TimeToLiveSpecification?.Enabled
          ? TimeToLiveSpecification.AttributeName
          : undefined,
        description: {
          TableName: ref,
          TableArn: arn,
          TableStatus: 'ACTIVE',
          KeySchema,
          AttributeDefinitions,
        },
      };
    });
}
