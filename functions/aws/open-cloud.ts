import { Logger } from '@aws-lambda-powertools/logger';
import { ApiGatewayManagementApiClient } from '@aws-sdk/client-apigatewaymanagementapi';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { systemClock } from '../../engine/clock.ts';
import { capacityOf } from '../../engine/contracts/capacity.ts';
import type { Cloud } from '../host/cloud.ts';
import type { ClientSettings } from './client-settings.ts';
import { serviceSettings, setting, usageLimits } from './environment.ts';
import { openStore } from './open-store.ts';
import { socketPoster } from './socket-poster.ts';

/** The {@link Cloud} that AWS provides. */
export function openCloud(
  serviceName: string,
  masterFunction: string,
  settings: ClientSettings,
): Cloud {
  const lambda = new LambdaClient(settings);
  const endpoint = setting('callbackUrl');
  return {
    clock: systemClock,
    store: openStore(settings),
    poster: socketPoster(new ApiGatewayManagementApiClient({ ...settings, endpoint })),
    log: new Logger({ serviceName }),
    capacity: capacityOf(Number(setting('lambdaConcurrency'))),
    roomsPerMaster: Number(setting('roomsPerMaster')),
    limits: usageLimits(),
    services: serviceSettings(),
    release: setting('release'),
    async startMaster(start) {
      const input = { FunctionName: masterFunction, Payload: JSON.stringify(start) };
      await lambda.send(new InvokeCommand({ ...input, InvocationType: 'Event' }));
    },
  };
}
