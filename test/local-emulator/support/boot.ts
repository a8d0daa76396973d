import { InvokeCommand, LambdaClient, type InvokeCommandInput } from '@aws-sdk/client-lambda';
import { onTestFinished } from 'vitest';
import {
  startEmulator,
  type Credentials,
  type EmulatorOptions,
  type LogEntry,
} from '../../../local-emulator/index.ts';
import { writeAssembly, type StackParts } from './assembly.ts';
import { ManualClock } from './manual-clock.ts';
import type { Resources } from './resources.ts';

export type BootOptions = StackParts &
  Partial<Omit<EmulatorOptions, 'clock'>> & { clock?: ManualClock };
export type Booted = Awaited<ReturnType<typeof boot>>;

/** Starts an emulator for one test, on a clock that the test owns. */
export async function boot(resources: Resources, options: BootOptions = {}) {
  const logs: LogEntry[] = [];
  const clock = options.clock ?? new ManualClock();
  const emulator = await startEmulator({
    ...writeAssembly(resources, options),
    ...options,
    clock,
    onLog: (entry) => logs.push(entry),
  });
  onTestFinished(() => emulator.stop());

  const sdkConfig = (credentials = emulator.credentials) => ({
    endpoint: emulator.awsUrl,
    region: emulator.region,
    credentials: { ...credentials },
    maxAttempts: 1,
  });
  const client = new LambdaClient(sdkConfig());

  async function invoke(name: string, event: unknown, input: Partial<InvokeCommandInput> = {}) {
    const FunctionName = emulator.physicalName(name);
    const reply = await client.send(
      new InvokeCommand({ FunctionName, Payload: JSON.stringify(event), ...input }),
    );
    return { ...reply, value: JSON.parse(Buffer.from(reply.Payload ?? []).toString() || 'null') };
  }

  return {
    emulator,
    clock,
    logs,
    sdkConfig,
    invoke,
    stats: (name: string) => emulator.stats().functions[name],
    lines: (level?: string) =>
      logs.filter((entry) => !level || entry.level === level).map(({ line }) => line),
    /** The keys of a function's role, as its own code sees them. */
    credentialsOf: async (name: string): Promise<Credentials> => {
      const { value } = await invoke(name, { do: 'variables' });
      return { accessKeyId: value.AWS_ACCESS_KEY_ID, secretAccessKey: value.AWS_SECRET_ACCESS_KEY };
    },
    total: (metricName: string): number => {
      const series = emulator.metrics().series.find(({ name }) => name === metricName);
      return series?.values.reduce((a, b) => a + b, 0) ?? 0;
    },
  };
}

/** Matches an error that the SDK raised. */
export function awsError(name: string, httpStatusCode: number, more: object = {}): object {
  return { name, $metadata: { httpStatusCode }, ...more };
}
