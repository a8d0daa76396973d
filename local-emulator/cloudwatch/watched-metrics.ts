import { Stack } from '../stack/stack.ts';
import type { AssemblyLocation } from '../types.ts';
import { readAlarms } from './alarms.ts';
import { readWidgets } from './dashboard/widgets.ts';
import { metricKey, type MetricIdentity } from './report.ts';

/** The metrics that a template's dashboards and alarms refer to, named as the emulator names them. */
export function listWatchedMetrics(assembly: AssemblyLocation): MetricIdentity[] {
  const stack = new Stack(assembly);
  const watchers = [...readWidgets(stack).flatMap(({ lines }) => lines), ...readAlarms(stack)];
  return [...new Map(watchers.map(({ metric }) => [metricKey(metric), metric])).values()];
}
