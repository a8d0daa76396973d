import * as v from 'valibot';
import { usageSchema, type Usage } from '../billing/usage.ts';
import { metricsReportSchema, type MetricsReport } from '../cloudwatch/report.ts';
import { EmulatorError } from '../emulator-error.ts';
import { eventsReplySchema, type BusEvent } from '../eventbridge/events.ts';
import { statsSchema, type Stats } from '../lambda/stats.ts';

/** The control port of an emulator, which may run in another process. */
export interface ControlClient {
  stats(): Promise<Stats>;
  usage(): Promise<Usage>;
  metrics(sinceMs?: number): Promise<MetricsReport>;
  events(): Promise<BusEvent[]>;
  kill(functionName: string): Promise<number>;
  cutSockets(): Promise<number>;
}

export function controlClient(controlUrl: string): ControlClient {
  async function call<T>(
    method: string,
    path: string,
    schema: v.GenericSchema<unknown, T>,
  ): Promise<T> {
    const response = await fetch(controlUrl + path, { method }).catch(() => {
      throw new EmulatorError(`Nothing answers at ${controlUrl}. Is the emulator running?`);
    });
    if (!response.ok) {
      const reason = (await response.text()).slice(0, 300);
      throw new EmulatorError(`${method} ${controlUrl}${path} gave ${response.status}: ${reason}`);
    }
    const reply = v.safeParse(schema, await response.json().catch(() => undefined));
    if (reply.success) return reply.output;
    throw new EmulatorError(`${controlUrl} is no control port. Use the emulator's controlUrl.`);
  }

  return {
    stats: () => call('GET', '/stats', statsSchema),
    usage: () => call('GET', '/usage', usageSchema),
    metrics: (sinceMs = 0) => call('GET', `/metrics?sinceMs=${sinceMs}`, metricsReportSchema),
    events: async () => (await call('GET', '/events', eventsReplySchema)).events,
    async kill(functionName) {
      const path = `/kill/${encodeURIComponent(functionName)}`;
      return (await call('POST', path, v.object({ killed: v.number() }))).killed;
    },
    async cutSockets() {
      return (await call('POST', '/cut-sockets', v.object({ cut: v.number() }))).cut;
    },
  };
}
