import type { FunctionUsage } from '../billing/usage.ts';
import type { Cloud } from '../cloud.ts';
import type { Principal } from '../iam/principals.ts';
import { LOCAL_LIMITS, QUOTAS } from '../quotas.ts';
import { Environment, type Blueprint, type RunResult } from './environment.ts';
import { revisionOf, type FunctionConfig } from './function-config.ts';
import { FunctionLog } from './function-log.ts';
import { FunctionMeter } from './function-meter.ts';
import { lineageHash } from './lineage.ts';
import { runtimeVariables, templateVariables } from './variables.ts';

export interface Invocation {
  readonly requestId: string;
  /** Valid JSON. */
  readonly payload: string;
  readonly traceId: string;
  readonly clientContext?: unknown;
  readonly onLogLine?: (line: string) => void;
}

export interface Completion {
  readonly kind: 'completed';
  /** If true, the payload describes the function's error. */
  readonly failed: boolean;
  readonly payload: string;
}

/** A function and its pool of execution environments. Admission is the service's business. */
export class LambdaFunction {
  readonly meter: FunctionMeter;
  readonly lineageHash: string;
  readonly #principal: Principal;
  #blueprint: Blueprint;
  /** Every thread that has not exited yet. */
  readonly #environments = new Set<Environment>();
  readonly #busy = new Set<Environment>();
  /** The most recently used comes last and is taken first, so that spare ones age out. */
  #idle: Environment[] = [];
  #isStopped = false;

  constructor(cloud: Cloud, config: FunctionConfig, principal: Principal, runtimeSource: string) {
    this.meter = new FunctionMeter(cloud, config);
    this.lineageHash = lineageHash(config.arn);
    this.#principal = principal;
    this.#blueprint = this.#draft(cloud, config, runtimeSource);
  }

  get config(): FunctionConfig {
    return this.#blueprint.config;
  }

  get templateVariables(): Readonly<Record<string, string>> {
    return templateVariables(this.config, this.#blueprint.cloud.addresses);
  }

  get idleCount(): number {
    return this.#idle.length;
  }

  get threadCount(): number {
    return this.#idle.length + this.#busy.size;
  }

  async run({ onLogLine, clientContext, ...invocation }: Invocation): Promise<Completion> {
    const { cloud, config, log } = this.#blueprint;
    const warm = this.#takeWarmEnvironment();
    const environment = warm ?? this.#createEnvironment();
    const metered = this.meter.started(!warm, config.memoryMb);
    this.#busy.add(environment);
    const message = { ...invocation, clientContext, invokedArn: config.arn };
    const result = limitResponse(
      await environment.run({ ...message, timeoutMs: config.timeoutMs }, onLogLine),
    );
    this.#busy.delete(environment);
    this.meter.busyMs += environment.takeBusyMs();
    this.meter.finished(metered, result);
    log.platformLines(!warm);
    environment.idleSinceMs = cloud.clock.monotonicMs();
    if (environment.revision !== this.#blueprint.revision) environment.kill();
    if (environment.isAlive) this.#idle.push(environment);
    if ('payload' in result) return { kind: 'completed', failed: false, payload: result.payload };
    const error = this.#isStopped ? result.error : log.failure(result.error);
    return { kind: 'completed', failed: true, payload: JSON.stringify(error) };
  }

  /** Invocations under way finish as they began. A function that is unchanged stays warm. */
  update(config: FunctionConfig): void {
    const { cloud, runtimeSource, revision } = this.#blueprint;
    this.#blueprint = this.#draft(cloud, config, runtimeSource);
    if (this.#blueprint.revision === revision) return;
    while (this.#idle.length > 0) this.evictOne();
  }

  killRunning(): number {
    const running = [...this.#busy].filter(({ isAlive }) => isAlive);
    for (const environment of running) environment.kill();
    return running.length;
  }

  /** Frees the thread that has been idle longest. */
  evictOne(): void {
    this.#idle.shift()?.kill();
  }

  reapIdle(): void {
    const oldestMs = this.#blueprint.cloud.clock.monotonicMs() - LOCAL_LIMITS.idleEnvironmentMs;
    while ((this.#idle[0]?.idleSinceMs ?? Infinity) <= oldestMs) this.evictOne();
  }

  usage(): FunctionUsage {
    for (const environment of this.#environments) this.meter.busyMs += environment.takeBusyMs();
    return this.meter.usage(this.config);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    const environments = [...this.#environments];
    for (const environment of environments) environment.kill();
    await Promise.all(environments.map(({ exited }) => exited));
  }

  #draft(cloud: Cloud, config: FunctionConfig, runtimeSource: string): Blueprint {
    const variables = {
      ...templateVariables(config, cloud.addresses),
      ...runtimeVariables(config, this.#principal.credentials, cloud.addresses.urls.awsUrl),
    };
    const log = new FunctionLog(cloud, config, this.#principal, this.meter);
    return { cloud, config, revision: revisionOf(config), runtimeSource, variables, log };
  }

  #takeWarmEnvironment(): Environment | undefined {
    while (this.#idle.at(-1)?.isAlive === false) this.#idle.pop();
    return this.#idle.pop();
  }

  #createEnvironment(): Environment {
    const environment = new Environment(this.#blueprint);
    this.#environments.add(environment);
    void environment.exited.then(() => {
      this.#environments.delete(environment);
      this.#idle = this.#idle.filter((each) => each !== environment);
    });
    return environment;
  }
}

function limitResponse(result: RunResult): RunResult {
  const limit = QUOTAS.lambda.responseBytes;
  if (!('payload' in result) || Buffer.byteLength(result.payload) <= limit) return result;
  const error = {
    errorType: 'Function.ResponseSizeTooLarge',
    errorMessage: `Response payload size exceeded maximum allowed payload size (${limit} bytes).`,
  };
  return { error, durationMs: result.durationMs, initMs: result.initMs };
}
