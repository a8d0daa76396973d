import * as v from 'valibot';

const functionStatsSchema = v.object({
  invocations: v.number(),
  running: v.number(),
  peakConcurrency: v.number(),
  coldStarts: v.number(),
  throttles: v.number(),
  errors: v.number(),
  /** Invocations that loop detection stopped. */
  recursionDrops: v.number(),
});

/** The reply to `GET /stats`. */
export const statsSchema = v.object({
  functions: v.record(v.string(), functionStatsSchema),
  openSockets: v.number(),
});

export type FunctionStats = v.InferOutput<typeof functionStatsSchema>;
export type Stats = v.InferOutput<typeof statsSchema>;
