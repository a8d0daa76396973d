import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { expect, test } from 'vitest';
import { eventPublisher } from '../../functions/aws/event-publisher.ts';
import { controlClient } from '../../local-emulator/index.ts';
import { awsError, boot } from './support/boot.ts';
import { arnOf, lambda, policy } from './support/resources.ts';

test('PutEvents keeps to rights and limits, fails entry by entry, and is shown and billed', async () => {
  const { emulator, sdkConfig, credentialsOf, lines } = await boot({
    Bus: { Type: 'AWS::Events::EventBus', Properties: { Name: 'games' } },
    ...lambda('probe'),
    ...policy('probe', { Action: 'events:PutEvents', Resource: arnOf('Bus') }),
  });
  const client = new EventBridgeClient(sdkConfig(await credentialsOf('probe')));
  const entry = { EventBusName: 'games', Source: 'test', DetailType: 'tick', Detail: '{}' };
  const put = (...Entries: object[]) => client.send(new PutEventsCommand({ Entries }));
  const invalid = awsError('ValidationException', 400);
  const padded = (bytes: number) => ({ ...entry, Detail: `{"a":"${'x'.repeat(bytes)}"}` });
  await expect(put()).rejects.toMatchObject(invalid);
  await expect(put(...Array.from({ length: 11 }, () => entry))).rejects.toMatchObject(invalid);
  await expect(put(padded(140_000), padded(140_000))).rejects.toMatchObject(invalid);
  await expect(put({ ...entry, EventBusName: 'default' })).rejects.toMatchObject(
    awsError('AccessDeniedException', 400),
  );
  expect(await put({ ...entry, Source: undefined }, padded(70_000))).toMatchObject({
    FailedEntryCount: 1,
    Entries: [{ ErrorCode: 'InvalidArgument' }, { EventId: expect.any(String) }],
  });

  const events = Array.from({ length: 25 }, (_, index) => ({
    id: `room:${index}`,
    type: 'tick',
    detail: index === 13 ? 'not JSON' : `{"index":${index}}`,
  }));
  expect(await eventPublisher(client, 'games').publish(events)).toEqual([
    { event: events[13], cause: 'MalformedDetail' },
  ]);
  expect(await eventPublisher(client, 'forbidden').publish(events)).toHaveLength(25);
  const shown = await controlClient(emulator.controlUrl).events();
  expect(shown).toHaveLength(25);
  expect(shown.at(-1)).toMatchObject({ bus: 'games', source: 'ghostloop', 'detail-type': 'tick' });
  expect(lines('info')).toContain('ghostloop tick {"index":24}');
  expect(emulator.usage().events).toBe(26);
});
