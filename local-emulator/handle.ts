import type { ApiGatewayService } from './api-gateway/api-gateway-service.ts';
import type { Usage } from './billing/usage.ts';
import type { Cloud } from './cloud.ts';
import { evaluateAlarm, type Alarm } from './cloudwatch/alarms.ts';
import type { DynamoDbService } from './dynamodb/dynamodb-service.ts';
import type { Principals } from './iam/principals.ts';
import type { LambdaFunction } from './lambda/lambda-function.ts';
import type { LambdaService } from './lambda/lambda-service.ts';
import { REGION } from './stack/account.ts';
import type { Emulator } from './types.ts';

export interface Services {
  readonly principals: Principals;
  readonly dynamoDb: DynamoDbService;
  readonly lambda: LambdaService;
  readonly apis: ApiGatewayService;
  readonly alarms: readonly Alarm[];
}

/** The running services as the caller of `startEmulator` sees them. */
export function createHandle(
  { stack, addresses, clock, metrics }: Cloud,
  { principals, dynamoDb, lambda, apis, alarms }: Services,
  controlUrl: string,
  stop: () => Promise<void>,
): Emulator {
  const startMs = clock.monotonicMs();
  const outputs = Object.entries(stack.outputs).map(([key, value]) => [
    key,
    addresses.localize(value),
  ]);

  function perFunction<T>(read: (each: LambdaFunction) => T): Record<string, T> {
    return Object.fromEntries(lambda.functions.map((each) => [each.config.name, read(each)]));
  }

  function usage(): Usage {
    const functions = perFunction((each) => each.usage());
    const logBytes = Object.values(functions).reduce((sum, each) => sum + each.logBytes, 0);
    const elapsedMs = clock.monotonicMs() - startMs;
    return { elapsedMs, ...apis.usage(), ...dynamoDb.used, logBytes, functions };
  }

  return {
    ...addresses.urls,
    controlUrl,
    region: REGION,
    credentials: principals.deployer.credentials,
    outputs: Object.fromEntries(outputs),
    tableNames: dynamoDb.tables.map(({ name }) => name),
    physicalName: (name) => lambda.named(name).config.physicalName,
    environmentOf: (name) => lambda.named(name).templateVariables,
    stats: () => ({
      functions: perFunction(({ meter }) => ({ ...meter.stats })),
      openSockets: apis.connections.length,
    }),
    usage,
    metrics: (sinceMs = 0) => metrics.report(sinceMs),
    alarms: () => alarms.map((alarm) => evaluateAlarm(alarm, metrics, clock.now())),
    kill: (name) => lambda.named(name).killRunning(),
    cutSockets: () => apis.cutSockets(),
    stop,
  };
}
