import * as v from 'valibot';

export interface MetricIdentity {
  readonly namespace: string;
  readonly name: string;
  readonly dimensions: Readonly<Record<string, string>>;
}

const seriesSchema = v.object({
  namespace: v.string(),
  name: v.string(),
  dimensions: v.record(v.string(), v.string()),
  unit: v.string(),
  /** `timestampsMs[i]` is the epoch time of `values[i]`. */
  timestampsMs: v.array(v.number()),
  values: v.array(v.number()),
});

/** The reply to `GET /metrics`. */
export const metricsReportSchema = v.object({
  series: v.array(seriesSchema),
  /** Embedded metric documents that CloudWatch would have refused. */
  invalidDocuments: v.number(),
});

export type MetricSeries = v.InferOutput<typeof seriesSchema>;
export type MetricsReport = v.InferOutput<typeof metricsReportSchema>;

export interface AlarmStatus {
  readonly name: string;
  readonly arn: string;
  readonly description: string;
  readonly state: 'OK' | 'ALARM' | 'INSUFFICIENT_DATA';
}

/** Equal for two identities exactly when CloudWatch takes them for the same metric. */
export function metricKey({ namespace, name, dimensions }: MetricIdentity): string {
  const pairs = Object.entries(dimensions).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([namespace, name, pairs]);
}
