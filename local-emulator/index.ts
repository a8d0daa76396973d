import type { MetricIdentity } from './cloudwatch/report.ts';
import type { AssemblyLocation, Emulator, EmulatorOptions } from './types.ts';

export { PRICES, priceUsage, type Bill, type BillLine } from './billing/prices.ts';
export { subtractUsage, usageSchema, type FunctionUsage, type Usage } from './billing/usage.ts';
export type { Clock } from './clock.ts';
export {
  metricKey,
  metricsReportSchema,
  type AlarmStatus,
  type MetricIdentity,
  type MetricSeries,
  type MetricsReport,
} from './cloudwatch/report.ts';
export { controlClient, type ControlClient } from './control/client.ts';
export { EmulatorError } from './emulator-error.ts';
export { statsSchema, type FunctionStats, type Stats } from './lambda/stats.ts';
export {
  CLOUD_PROFILES,
  type AssemblyLocation,
  type CloudProfileName,
  type Credentials,
  type Emulator,
  type EmulatorOptions,
  type LogEntry,
  type LogLevel,
} from './types.ts';

export declare function startEmulator(options: EmulatorOptions): Promise<Emulator>;
/** The metrics that a template's dashboards and alarms refer to. */
export declare function listWatchedMetrics(assembly: AssemblyLocation): MetricIdentity[];
