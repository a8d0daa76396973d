import * as v from 'valibot';
import { regionalArn } from '../stack/account.ts';
import type { Stack } from '../stack/stack.ts';
import { parseOrRefuse } from '../stack/template.ts';
import type { MetricStore } from './metric-store.ts';
import type { AlarmStatus, MetricIdentity } from './report.ts';
import { statisticNamed, summarize, type Statistic } from './statistics.ts';

const COMPARISONS = {
  GreaterThanThreshold: (value: number, threshold: number) => value > threshold,
  GreaterThanOrEqualToThreshold: (value: number, threshold: number) => value >= threshold,
  LessThanThreshold: (value: number, threshold: number) => value < threshold,
  LessThanOrEqualToThreshold: (value: number, threshold: number) => value <= threshold,
};

const metricStatSchema = v.object({
  Metric: v.object({
    Namespace: v.string(),
    MetricName: v.string(),
    Dimensions: v.optional(v.array(v.object({ Name: v.string(), Value: v.string() })), []),
  }),
  Period: v.number(),
  Stat: v.string(),
});

const alarmSchema = v.looseObject({
  AlarmDescription: v.optional(v.string(), ''),
  ComparisonOperator: v.picklist([
    'GreaterThanThreshold',
    'GreaterThanOrEqualToThreshold',
    'LessThanThreshold',
    'LessThanOrEqualToThreshold',
  ]),
  Threshold: v.number(),
  EvaluationPeriods: v.number(),
  DatapointsToAlarm: v.optional(v.number()),
  TreatMissingData: v.optional(v.string(), 'missing'),
  // CDK writes a metric that has a label in this longer form.
  Metrics: v.optional(
    v.pipe(
      v.array(v.object({ MetricStat: v.optional(v.unknown()) })),
      v.length(1, 'Metric math is not modelled. Alarm on a single metric.'),
    ),
  ),
});

export interface Alarm extends Omit<AlarmStatus, 'state'> {
  readonly label: string;
  readonly metric: MetricIdentity;
  readonly statistic: Statistic;
  readonly periodMs: number;
  readonly periods: number;
  readonly breachesNeeded: number;
  readonly treatMissingData: string;
  readonly isBreach: (value: number) => boolean;
}

export function readAlarms(stack: Stack): Alarm[] {
  return stack.resources('AWS::CloudWatch::Alarm', alarmSchema).map((resource) => {
    const { logicalId, ref, properties: alarm } = resource;
    const short = {
      Metric: alarm,
      Period: alarm.Period,
      Stat: alarm.Statistic ?? alarm.ExtendedStatistic,
    };
    const given = alarm.Metrics ? alarm.Metrics[0]?.MetricStat : short;
    const { Metric, Period, Stat } = parseOrRefuse(metricStatSchema, given, logicalId);
    const dimensions = Object.fromEntries(
      Metric.Dimensions.map(({ Name, Value }) => [Name, Value]),
    );
    return {
      name: ref,
      // Without the hash that CDK appends, a generated name says what the alarm is for.
      label: 'AlarmName' in alarm ? ref : logicalId.replace(/[0-9A-F]{8}$/, ''),
      arn: regionalArn('cloudwatch', `alarm:${ref}`),
      description: alarm.AlarmDescription,
      metric: { namespace: Metric.Namespace, name: Metric.MetricName, dimensions },
      statistic: statisticNamed(Stat),
      periodMs: Period * 1000,
      periods: alarm.EvaluationPeriods,
      breachesNeeded: alarm.DatapointsToAlarm ?? alarm.EvaluationPeriods,
      treatMissingData: alarm.TreatMissingData,
      isBreach: (value) => COMPARISONS[alarm.ComparisonOperator](value, alarm.Threshold),
    };
  });
}

/** Judges the periods that end now. An alarm keeps no state from one evaluation to the next. */
export function evaluateAlarm(alarm: Alarm, store: MetricStore, nowMs: number): AlarmStatus {
  const { name, arn, description, treatMissingData } = alarm;
  const steps = { endMs: nowMs + 1, stepMs: alarm.periodMs, count: alarm.periods };
  const values = summarize(store.find(alarm.metric), alarm.statistic, steps);
  const breaches = values.filter((value) =>
    value === null ? treatMissingData === 'breaching' : alarm.isBreach(value),
  );
  if (breaches.length >= alarm.breachesNeeded) return { name, arn, description, state: 'ALARM' };
  const isKnown = treatMissingData === 'notBreaching' || values.some((value) => value !== null);
  return { name, arn, description, state: isKnown ? 'OK' : 'INSUFFICIENT_DATA' };
}
