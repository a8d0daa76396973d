import { Logger } from '@aws-lambda-powertools/logger';
import { systemClock } from '../../engine/clock.ts';
import { capacityOf } from '../../engine/contracts/capacity.ts';
import type { Cloud } from '../host/cloud.ts';
import { storeOn } from '../store/store.ts';
import type { ClientSettings } from './client-settings.ts';
import { dynamoCalls } from './dynamo-calls.ts';
import { DynamoTable } from './dynamo-table.ts';
import { serviceSettings, setting, usageLimits } from './environment.ts';
import { startFunction } from './lambda-calls.ts';
import { addressOf } from './service-address.ts';
import { SignedClient } from './signed-client.ts';
import { socketPoster } from './socket-poster.ts';

/** The {@link Cloud} that AWS provides. */
export function openCloud(
  serviceName: string,
  masterFunction: string,
  settings: ClientSettings,
  lambda = new SignedClient(addressOf('lambda'), settings),
): Cloud {
  const dynamo = new SignedClient(addressOf('dynamodb'), settings);
  return {
    clock: systemClock,
    store: storeOn(new DynamoTable(dynamoCalls(dynamo), setting('tableName'))),
    poster: socketPoster(new SignedClient(addressOf('execute-api'), settings)),
    log: new Logger({ serviceName }),
    capacity: capacityOf(Number(setting('lambdaConcurrency'))),
    roomsPerMaster: Number(setting('roomsPerMaster')),
    limits: usageLimits(),
    services: serviceSettings(),
    release: setting('release'),
    startMaster: (start) => startFunction(lambda, masterFunction, start),
  };
}
