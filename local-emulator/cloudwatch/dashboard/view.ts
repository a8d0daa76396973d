import { evaluateAlarm, type Alarm } from '../alarms.ts';
import type { MetricStore } from '../metric-store.ts';
import type { AlarmStatus } from '../report.ts';
import { summarize } from '../statistics.ts';
import type { Annotation, Axis, Line, Widget } from './widgets.ts';

const POINTS = 60;
const SHORTEST_WINDOW_MS = 2 * 60_000;
const LONGEST_WINDOW_MS = 3 * 60 * 60_000;

export interface LineView {
  readonly label: string;
  readonly color: string | undefined;
  readonly isOnRightAxis: boolean;
  readonly values: (number | null)[];
}

export interface GraphView {
  readonly kind: 'graph';
  readonly title: string;
  readonly axis: Axis;
  /** Set if the lines are totals, each over this many seconds. */
  readonly totalsOverSeconds: number | undefined;
  readonly lines: readonly LineView[];
  readonly annotations: readonly Annotation[];
  readonly note: string;
}

export interface AlarmsView {
  readonly kind: 'alarms';
  readonly title: string;
  readonly alarms: readonly AlarmStatus[];
}

export type WidgetContent =
  GraphView | AlarmsView | { readonly kind: 'text'; readonly markdown: string };

export type WidgetView = WidgetContent & Pick<Widget, 'x' | 'width' | 'height'>;

/** Everything that the page draws. */
export interface DashboardView {
  readonly title: string;
  readonly timesMs: readonly number[];
  readonly widgets: readonly WidgetView[];
}

export interface DashboardSource {
  readonly title: string;
  readonly widgets: readonly Widget[];
  readonly alarms: readonly Alarm[];
  readonly store: MetricStore;
}

interface Frame extends DashboardSource {
  readonly nowMs: number;
  readonly endMs: number;
  readonly stepMs: number;
}

export function viewDashboard(
  source: DashboardSource,
  nowMs: number,
  windowMs: number,
): DashboardView {
  const boundedMs = Math.min(Math.max(windowMs, SHORTEST_WINDOW_MS), LONGEST_WINDOW_MS);
  const stepMs = Math.round(boundedMs / POINTS / 1000) * 1000;
  // Whole steps keep the lines still from one refresh to the next.
  const endMs = Math.floor(nowMs / stepMs) * stepMs;
  const frame = { ...source, nowMs, endMs, stepMs };
  return {
    title: source.title,
    timesMs: Array.from({ length: POINTS }, (_, index) => endMs - (POINTS - 1 - index) * stepMs),
    widgets: source.widgets.map((widget) => {
      const { x, width, height } = widget;
      return { x, width, height, ...viewWidget(widget, frame) };
    }),
  };
}

function viewWidget(widget: Widget, frame: Frame): WidgetContent {
  const { title, markdown, annotations } = widget.properties;
  const alarmArns = [...widget.properties.alarms, ...annotations.alarms];
  if (widget.type === 'text') return { kind: 'text', markdown };
  if (alarmArns.length > 0) {
    const alarms = frame.alarms
      .filter(({ arn }) => alarmArns.includes(arn))
      .map((alarm) => ({ ...evaluateAlarm(alarm, frame.store, frame.nowMs), name: alarm.label }));
    return { kind: 'alarms', title, alarms };
  }
  if (widget.type === 'metric') return viewGraph(widget, frame);
  return { kind: 'text', markdown: `The emulator does not draw ${widget.type} widgets.` };
}

function viewGraph({ properties, lines, expressions }: Widget, frame: Frame): GraphView {
  const visible = lines.filter(({ isVisible }) => isVisible);
  const total = visible.find(({ statistic }) => statistic.isTotal);
  return {
    kind: 'graph',
    title: properties.title,
    axis: properties.yAxis.left,
    totalsOverSeconds: total && (stepsInPeriod(total, frame) * frame.stepMs) / 1000,
    lines: visible.map((line) => {
      const { label, color, isOnRightAxis } = line;
      return { label, color, isOnRightAxis, values: lineValues(line, frame) };
    }),
    annotations: properties.annotations.horizontal,
    note: expressions.length > 0 ? `Metric math is not drawn: ${expressions.join('; ')}` : '',
  };
}

/** A step is far shorter than a period, so a total is of the period that ends at each point. */
function lineValues(line: Line, frame: Frame): (number | null)[] {
  const span = line.statistic.isTotal ? stepsInPeriod(line, frame) : 1;
  const steps = { endMs: frame.endMs, stepMs: frame.stepMs, count: POINTS + span - 1 };
  const values = summarize(frame.store.find(line.metric), line.statistic, steps);
  return Array.from({ length: POINTS }, (_, index) => {
    const known = values.slice(index, index + span).filter((value) => value !== null);
    return known.length > 0 ? known.reduce((a, b) => a + b) : null;
  });
}

function stepsInPeriod(line: Line, frame: Frame): number {
  return Math.max(1, Math.round(line.periodMs / frame.stepMs));
}
