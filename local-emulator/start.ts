import { ApiGatewayService } from './api-gateway/api-gateway-service.ts';
import { Scheduler, systemClock } from './clock.ts';
import { cloudProfile } from './cloud-profile.ts';
import type { Cloud } from './cloud.ts';
import { viewDashboard } from './cloudwatch/dashboard/view.ts';
import { MetricStore } from './cloudwatch/metric-store.ts';
import { Deployment, type Services } from './deployment.ts';
import { Dynalite } from './dynamodb/dynalite.ts';
import { DynamoDbService } from './dynamodb/dynamodb-service.ts';
import { readTables } from './dynamodb/tables.ts';
import { EventBridgeService } from './eventbridge/eventbridge-service.ts';
import { createHandle } from './handle.ts';
import { Listener } from './http/listener.ts';
import { loopbackOnly } from './http/loopback-only.ts';
import { Principals } from './iam/principals.ts';
import { InvokeApi } from './lambda/invoke-api.ts';
import { LambdaService } from './lambda/lambda-service.ts';
import { runtimeSource } from './lambda/runtime-source.ts';
import { Log } from './log.ts';
import { settle, type Settings } from './options.ts';
import { awsRequests } from './ports/aws-port.ts';
import { controlRequests } from './ports/control-port.ts';
import { playerRequests, playerUpgrades } from './ports/player-port.ts';
import { Site } from './site/site.ts';
import { Addresses } from './stack/addresses.ts';
import { Stack } from './stack/stack.ts';
import { Teardown } from './teardown.ts';
import type { Emulator, EmulatorOptions } from './types.ts';

/** Boots a synthesized stack. If that fails, nothing is left open. */
export async function startEmulator(options: EmulatorOptions): Promise<Emulator> {
  const teardown = new Teardown();
  try {
    return await boot(settle(options), teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function boot(settings: Settings, teardown: Teardown): Promise<Emulator> {
  const stack = new Stack(settings);
  const log = new Log(settings.onLog);
  const playerPort = new Listener(log, settings);
  const awsPort = new Listener(log);
  const controlPort = new Listener(log);
  teardown.add(() => Promise.all([playerPort, awsPort, controlPort].map((port) => port.close())));
  const url = await playerPort.listen();
  const awsUrl = await awsPort.listen();
  const controlUrl = await controlPort.listen();

  const clock = new Scheduler(settings.clock ?? systemClock);
  const cloud: Cloud = {
    log,
    clock,
    addresses: new Addresses(stack, { url, awsUrl, dashboardUrl: `${controlUrl}/dashboard` }),
    profile: cloudProfile(settings.cloud, settings.seed),
    metrics: new MetricStore(clock, log),
  };
  teardown.add(() => clock.stop());
  const deployment = new Deployment(stack, await startServices(cloud, stack, settings, teardown));
  const { lambda, apis, site } = deployment.services;
  const { siteTool, warmsAfterDeploy = false } = settings;
  const emulator = createHandle(cloud, deployment, { controlUrl, warmsAfterDeploy }, () =>
    teardown.run(),
  );

  const control = controlRequests(emulator, (ms) => {
    const { widgets, alarms } = deployment;
    const dashboard = { title: stack.name, widgets, alarms, store: cloud.metrics };
    return viewDashboard(dashboard, clock.now(), ms);
  });
  const aws = awsRequests(deployment.services, new InvokeApi(cloud, lambda));
  playerPort.serve(playerRequests(url, site, apis, siteTool), playerUpgrades(apis, siteTool));
  awsPort.serve(loopbackOnly(awsUrl, aws));
  controlPort.serve(loopbackOnly(controlUrl, control));
  return emulator;
}

async function startServices(
  cloud: Cloud,
  stack: Stack,
  settings: Settings,
  teardown: Teardown,
): Promise<Services> {
  const tables = readTables(stack);
  const store = await Dynalite.open(tables, settings.dataDirectory);
  const dynamoDb = new DynamoDbService(cloud, store, tables);
  teardown.add(() => dynamoDb.stop());
  const principals = new Principals(cloud.log);
  const lambda = new LambdaService(
    cloud,
    stack,
    principals,
    await runtimeSource(),
    settings.threadLimit,
  );
  teardown.add(() => lambda.stop());
  const apis = new ApiGatewayService(cloud, stack, lambda, settings.rttMs);
  const eventBridge = new EventBridgeService(cloud, stack);
  return {
    principals,
    dynamoDb,
    eventBridge,
    lambda,
    apis,
    site: new Site(stack, cloud.addresses),
  };
}
