/** AWS on worker threads, booted from a synthesized CDK stack. */
export { startEmulator } from './start.ts';
export { listWatchedMetrics } from './cloudwatch/watched-metrics.ts';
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
export { controlClient, type ControlClient } from './ports/control-client.ts';
export { EmulatorError } from './emulator-error.ts';
export type { BusEvent } from './eventbridge/events.ts';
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
  type SiteTool,
} from './types.ts';
