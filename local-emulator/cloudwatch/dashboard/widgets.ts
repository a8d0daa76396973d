import * as v from 'valibot';
import { isRecord, parseJson } from '../../json.ts';
import type { Stack } from '../../stack/stack.ts';
import { parseOrRefuse } from '../../stack/template.ts';
import type { MetricIdentity } from '../report.ts';
import { statisticNamed, type Statistic } from '../statistics.ts';

const rowOptionsSchema = v.object({
  label: v.optional(v.string()),
  color: v.optional(v.string()),
  stat: v.optional(v.string()),
  period: v.optional(v.number()),
  yAxis: v.optional(v.string()),
  visible: v.optional(v.boolean(), true),
  expression: v.optional(v.string()),
});
const annotationSchema = v.object({
  value: v.number(),
  label: v.optional(v.string(), ''),
  color: v.optional(v.string()),
});
const axisSchema = v.object({
  label: v.optional(v.string(), ''),
  min: v.optional(v.number()),
  max: v.optional(v.number()),
});
const widgetSchema = v.object({
  type: v.string(),
  x: v.optional(v.number()),
  width: v.optional(v.number(), 6),
  height: v.optional(v.number(), 6),
  properties: v.object({
    title: v.optional(v.string(), ''),
    markdown: v.optional(v.string(), ''),
    alarms: v.optional(v.array(v.string()), []),
    stat: v.optional(v.string(), 'Average'),
    period: v.optional(v.number(), 300),
    metrics: v.optional(v.array(v.array(v.union([v.string(), rowOptionsSchema]))), []),
    yAxis: v.optional(v.object({ left: v.optional(axisSchema, {}) }), {}),
    annotations: v.optional(
      v.object({
        horizontal: v.optional(v.array(annotationSchema), []),
        alarms: v.optional(v.array(v.string()), []),
      }),
      {},
    ),
  }),
});

type WidgetJson = v.InferOutput<typeof widgetSchema>;
export type Annotation = v.InferOutput<typeof annotationSchema>;
export type Axis = v.InferOutput<typeof axisSchema>;

export interface Line {
  readonly metric: MetricIdentity;
  readonly statistic: Statistic;
  readonly periodMs: number;
  readonly label: string;
  readonly color: string | undefined;
  readonly isOnRightAxis: boolean;
  readonly isVisible: boolean;
}

export interface Widget extends WidgetJson {
  readonly lines: readonly Line[];
  readonly expressions: readonly string[];
}

/** The widgets of the stack's dashboards, in reading order. */
export function readWidgets(stack: Stack): Widget[] {
  const bodySchema = v.object({ widgets: v.array(widgetSchema) });
  return stack
    .resources('AWS::CloudWatch::Dashboard', v.object({ DashboardBody: v.string() }))
    .flatMap(
      ({ logicalId, properties }) =>
        parseOrRefuse(bodySchema, parseJson(properties.DashboardBody), logicalId).widgets,
    )
    .map((widget) => ({ ...widget, ...readRows(widget.properties) }));
}

/** A row is `[namespace, name, dimension, value, …, options]`, or only options with an expression. */
function readRows(properties: WidgetJson['properties']): Pick<Widget, 'lines' | 'expressions'> {
  const lines: Line[] = [];
  const expressions: string[] = [];
  let words: string[] = [];
  for (const row of properties.metrics) {
    const options = v.parse(rowOptionsSchema, row.find(isRecord) ?? {});
    if (options.expression !== undefined) {
      expressions.push(options.expression);
      continue;
    }
    words = expandShorthand(
      row.filter((cell) => typeof cell === 'string'),
      words,
    );
    const metric = metricOf(words);
    const stat = options.stat ?? properties.stat;
    lines.push({
      metric,
      statistic: statisticNamed(stat),
      periodMs: (options.period ?? properties.period) * 1000,
      label: options.label ?? `${metric.name} ${stat}`,
      color: options.color,
      isOnRightAxis: options.yAxis === 'right',
      isVisible: options.visible,
    });
  }
  return { lines, expressions };
}

/** `.` repeats one word of the row above, and `...` as many as this row lacks. */
function expandShorthand(words: string[], above: string[]): string[] {
  const lacking = Math.max(0, above.length - words.length + 1);
  return words
    .flatMap((word) => (word === '...' ? Array.from({ length: lacking }, () => '.') : [word]))
    .map((word, index) => (word === '.' ? (above[index] ?? '') : word));
}

function metricOf([namespace = '', name = '', ...rest]: string[]): MetricIdentity {
  const pairs = rest.flatMap((key, index) => (index % 2 === 0 ? [[key, rest[index + 1]]] : []));
  return { namespace, name, dimensions: Object.fromEntries(pairs) };
}
