import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { Lambda } from '@aws-sdk/client-lambda';
import { expect, test } from 'vitest';
import { awsError, boot } from './support/boot.ts';
import { arnOf, lambda, policy, socketApi, table } from './support/resources.ts';
import { bootSockets } from './support/sockets.ts';

const TableName = 'items';
const key = (pk: string) => ({ pk: { S: pk }, sk: { S: 'only' } });
const DYNAMODB_DENIAL = awsError('AccessDeniedException', 400);

async function dynamoDbWith(...statements: object[]): Promise<DynamoDB> {
  const booted = await boot({ ...table(), ...lambda('probe'), ...policy('probe', ...statements) });
  return new DynamoDB(booted.sdkConfig(await booted.credentialsOf('probe')));
}

test('a role invokes only the functions that it is granted, and a denial is logged', async () => {
  const { emulator, sdkConfig, credentialsOf, logs } = await boot({
    ...lambda('a'),
    ...lambda('b'),
    ...policy('a', { Action: 'lambda:Invoke*', Resource: arnOf('b') }),
  });
  const client = new Lambda(sdkConfig(await credentialsOf('a')));
  const invoke = (name: string) =>
    client.invoke({ FunctionName: emulator.physicalName(name), InvocationType: 'DryRun' });
  expect((await invoke('b')).StatusCode).toBe(204);
  await expect(invoke('a')).rejects.toMatchObject(awsError('AccessDeniedException', 403));
  const line = expect.stringContaining('not authorized to perform: lambda:InvokeFunction');
  expect(logs).toEqual([{ functionName: 'a', level: 'warn', line }]);
});

test('a Deny beats an Allow', async () => {
  const client = await dynamoDbWith(
    { Action: 'dynamodb:*', Resource: arnOf('Table') },
    { Effect: 'Deny', Action: 'dynamodb:deleteitem', Resource: '*' },
  );
  await client.putItem({ TableName, Item: key('a') });
  await expect(client.deleteItem({ TableName, Key: key('a') })).rejects.toMatchObject({
    ...DYNAMODB_DENIAL,
    message: expect.stringContaining('explicit deny'),
  });
});

test.each([
  ['ForAllValues:StringLike', 'room#*', 'room#1', 'user#1'],
  ['ForAllValues:StringEquals', 'room#*', 'room#*', 'room#1'],
])('%s on LeadingKeys binds every kind of call', async (operator, value, allowed, other) => {
  const Condition = { [operator]: { 'dynamodb:LeadingKeys': [value] } };
  const client = await dynamoDbWith({ Action: 'dynamodb:*', Resource: arnOf('Table'), Condition });
  const calls = [
    (pk: string) => client.putItem({ TableName, Item: key(pk) }),
    (pk: string) => client.getItem({ TableName, Key: key(pk) }),
    (pk: string) =>
      client.query({
        TableName,
        KeyConditionExpression: '#key = :key',
        ExpressionAttributeNames: { '#key': 'pk' },
        ExpressionAttributeValues: { ':key': { S: pk } },
      }),
    (pk: string) => client.batchGetItem({ RequestItems: { items: { Keys: [key(pk)] } } }),
    (pk: string) => {
      const put = { PutRequest: { Item: { ...key(allowed), sk: { S: 'second' } } } };
      const items = [put, { DeleteRequest: { Key: key(pk) } }];
      return client.batchWriteItem({ RequestItems: { items } });
    },
  ];
  for (const call of calls) {
    await call(allowed);
    await expect(call(other)).rejects.toMatchObject(DYNAMODB_DENIAL);
  }
});

test('@connections is granted method by method', async () => {
  const Resource = { 'Fn::Sub': 'arn:aws:execute-api:*:*:${Socket}/live/POST/@connections/*' };
  const booted = await bootSockets({
    ...socketApi(),
    ...lambda('probe'),
    ...policy('probe', { Action: 'execute-api:ManageConnections', Resource }),
  });
  const management = booted.management(await booted.credentialsOf('probe'));
  const { ConnectionId, received } = await booted.connect();
  await expect(management.deleteConnection({ ConnectionId })).rejects.toMatchObject(
    awsError('AccessDeniedException', 403),
  );
  await management.postToConnection({ ConnectionId, Data: 'allowed' });
  await expect.poll(() => received).toEqual(['allowed']);
});

test('keys that the emulator did not issue are refused', async () => {
  const { sdkConfig } = await boot(table());
  const config = sdkConfig({ accessKeyId: 'stranger', secretAccessKey: 'none' });
  await expect(new DynamoDB(config).scan({ TableName })).rejects.toMatchObject(
    awsError('UnrecognizedClientException', 400),
  );
  await expect(new Lambda(config).invoke({ FunctionName: 'any' })).rejects.toMatchObject(
    awsError('UnrecognizedClientException', 403),
  );
});

test.each([
  [{ Condition: { Bool: { 'aws:SecureTransport': true } } }, /Bool on aws:SecureTransport/],
  [{ NotResource: 'x' }, /probePolicy.*NotResource/],
])('a statement that cannot be evaluated stops the boot (%#)', async (extra, message) => {
  await expect(dynamoDbWith({ Action: '*', Resource: '*', ...extra })).rejects.toThrow(message);
});
