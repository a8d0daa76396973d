import type { Cloud } from '../cloud.ts';
import type { Recorder } from '../cloudwatch/metric-store.ts';
import type { LambdaService } from '../lambda/lambda-service.ts';
import type { TokenBucket } from '../token-bucket.ts';
import type { ApiConfig } from './api-config.ts';

/** What the account's APIs share. */
export interface Gateway {
  readonly cloud: Cloud;
  readonly lambda: LambdaService;
  /** The network's delay between a player and the gateway. */
  readonly oneWayMs: number;
  readonly accountThrottle: TokenBucket;
  readonly used: {
    messagesIn: number;
    messagesOut: number;
    httpRequests: number;
    bytesOut: number;
  };
}

/** Records an AWS/ApiGateway metric, which AWS publishes both for the API and for its stage. */
export function apiMetric(
  { metrics }: Cloud,
  api: ApiConfig,
  name: string,
  unit: 'Count' | 'Milliseconds' = 'Count',
): Recorder {
  const dimensionSets: Record<string, string>[] = [
    { ApiId: api.id },
    { ApiId: api.id, Stage: api.stage },
  ];
  const recorders = dimensionSets.map((dimensions) => {
    const metric = { namespace: 'AWS/ApiGateway', name, dimensions };
    return unit === 'Count' ? metrics.counter(metric) : metrics.sampler(metric, unit);
  });
  return (value) => recorders.forEach((record) => record(value));
}
