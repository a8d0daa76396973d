import type { Alarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { EventBus } from 'aws-cdk-lib/aws-events';
import { Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { createAlarms } from './alarms.ts';
import { createBudget } from './budget.ts';
import { createDashboard } from './dashboard.ts';
import { createEventBus } from './event-bus.ts';
import { createFunctions, type Functions } from './functions.ts';
import { createHttpApi } from './http-api.ts';
import { metricSources } from './metrics.ts';
import type { GhostloopProps } from './props.ts';
import { resolveSettings } from './settings.ts';
import { uploadSite } from './site-upload.ts';
import { createDistribution, createSiteBucket } from './site.ts';
import { createSocketStage } from './socket-api.ts';
import { createTable } from './table.ts';
import { wireFunctions } from './wiring.ts';

/**
 * The whole platform for one project: functions, APIs, table, web client, dashboard and alarms.
 *
 * @example
 * const bundle = await bundleProject(await loadProject({ directory: '.' }));
 * new Ghostloop(stack, 'Games', { bundle, lambdaConcurrency: 1000 });
 */
export class Ghostloop extends Construct {
  /** The address to play at. Like the others, it has no final slash. */
  readonly url: string;
  /** The HTTP API's address. */
  readonly apiUrl: string;
  /** The WebSocket API's address. */
  readonly socketUrl: string;
  /** The dashboard's address in the CloudWatch console. */
  readonly dashboardUrl: string;
  /** The four functions, for further rights or variables. */
  readonly functions: Functions;
  /** The table that holds all data. */
  readonly table: Table;
  /** The bus that gets joins, results and games' events, for rules. Only if `events` is on. */
  readonly bus: EventBus | undefined;
  /** The alarms, for further actions. */
  readonly alarms: readonly Alarm[];

  constructor(scope: Construct, id: string, props: GhostloopProps) {
    super(scope, id);
    const { stackName, region } = Stack.of(this);
    const settings = resolveSettings(props, stackName);

    const table = createTable(this, settings);
    const functions = createFunctions(this, props.bundle, settings);
    const socketStage = createSocketStage(this, functions.gateway, settings);
    const httpApi = createHttpApi(this, functions.api, settings);
    const backend = { functions, table, socketStage };
    wireFunctions(this, backend, settings);
    this.bus = createEventBus(this, functions.master, settings);

    const bucket = createSiteBucket(this);
    const distribution = createDistribution(this, bucket);
    const socketUrl = `${socketStage.api.apiEndpoint}/${socketStage.stageName}`;
    const config = { apiUrl: httpApi.apiEndpoint, socketUrl };
    uploadSite(this, bucket, { directory: props.bundle.site, config }, settings);

    const metrics = metricSources(backend, httpApi.apiId, settings.deployment);
    createBudget(this, settings);
    const alarms = createAlarms(this, metrics, props.alarmTopicArn);
    const { dashboardName } = createDashboard(this, metrics, alarms);

    this.url = `https://${distribution.distributionDomainName}`;
    this.apiUrl = config.apiUrl;
    this.socketUrl = socketUrl;
    this.dashboardUrl = `https://${region}.console.aws.amazon.com/cloudwatch/home?region=${region}#dashboards/dashboard/${dashboardName}`;
    this.functions = functions;
    this.table = table;
    this.alarms = alarms;
  }
}
