import type { Cloud } from '../cloud.ts';
import type { Recorder } from '../cloudwatch/metric-store.ts';
import { EmulatorError } from '../emulator-error.ts';
import type { Principals } from '../iam/principals.ts';
import { LOCAL_LIMITS, QUOTAS } from '../quotas.ts';
import type { Stack } from '../stack/stack.ts';
import { factsByKey, requireUnchanged, type ApplyUpdate } from '../stack/update.ts';
import { Admission, unreservedConcurrency, type ThrottleReason } from './admission.ts';
import { EventQueue } from './event-queue.ts';
import { readFunctionConfigs, type FunctionConfig } from './function-config.ts';
import { LambdaFunction, type Completion, type Invocation } from './lambda-function.ts';
import { extendLineage } from './lineage.ts';
import { Machine } from './machine.ts';
import { templateVariables } from './variables.ts';

export type Outcome =
  | Completion
  | { readonly kind: 'throttled'; readonly reason: ThrottleReason }
  | { readonly kind: 'recursive' };

const CONCURRENCY_SAMPLE_MS = 1000;

export class LambdaService {
  readonly functions: readonly LambdaFunction[];
  readonly #cloud: Cloud;
  readonly #principals: Principals;
  readonly #threadLimit: number;
  readonly #queue: EventQueue;
  readonly #recordConcurrency: Recorder;
  readonly #recordThrottles: Recorder;
  #admission: Admission;
  #running = 0;
  #isStopped = false;

  constructor(
    cloud: Cloud,
    stack: Stack,
    principals: Principals,
    runtimeSource: string,
    threadLimit: number,
  ) {
    this.#cloud = cloud;
    this.#principals = principals;
    this.#threadLimit = threadLimit;
    const configs = readFunctionConfigs(stack);
    this.#prepareRoles(stack, configs)();
    const machine = new Machine();
    this.functions = configs.map((config) => {
      const principal = principals.assumeRole(config.roleArn, config.name, config.physicalName);
      return new LambdaFunction(cloud, config, principal, runtimeSource, machine);
    });
    this.#admission = new Admission(cloud, this.functions, threadLimit);
    this.#queue = new EventQueue(cloud);
    const account = { namespace: 'AWS/Lambda', dimensions: {} };
    const concurrency = { ...account, name: 'ConcurrentExecutions' };
    this.#recordConcurrency = cloud.metrics.counter(concurrency, Math.max);
    this.#recordThrottles = cloud.metrics.counter({ ...account, name: 'Throttles' });
    cloud.clock.every(CONCURRENCY_SAMPLE_MS, () => this.#sampleConcurrency());
    cloud.clock.every(LOCAL_LIMITS.reapIntervalMs, () => {
      for (const each of this.functions) each.reapIdle();
    });
  }

  /** Looks a function up by its short name. */
  named(name: string): LambdaFunction {
    const found = this.functions.find(({ config }) => config.name === name);
    if (found) return found;
    const names = this.functions.map(({ config }) => config.name).join(', ');
    throw new EmulatorError(`There is no function named ${name}. The stack has: ${names}.`);
  }

  withArn(arn: string): LambdaFunction | undefined {
    return this.functions.find(({ config }) => config.arn === arn);
  }

  /** The invocation's trace id is its caller's. */
  invoke(target: LambdaFunction, invocation: Invocation): Promise<Outcome> {
    return this.#attempt(target, invocation, true);
  }

  enqueue(target: LambdaFunction, invocation: Invocation): void {
    this.#queue
      .deliver(target, invocation.payload.length, async () => {
        const outcome = await this.#attempt(target, invocation, false);
        if (outcome.kind !== 'completed') return outcome.kind;
        return outcome.failed && !this.#isStopped ? 'failed' : 'succeeded';
      })
      .catch((error: unknown) => this.#cloud.log.fault(error));
  }

  prepareUpdate(stack: Stack): ApplyUpdate {
    const configs = readFunctionConfigs(stack);
    requireUnchanged(
      'which functions there are, or their names, roles or architectures,',
      factsByKey(this.functions, ({ config }) => identityOf(config)),
      factsByKey(configs, identityOf),
    );
    // Each of these throws for what Lambda would refuse.
    unreservedConcurrency(this.#cloud.profile.concurrency, configs);
    for (const config of configs) templateVariables(config, this.#cloud.addresses);
    const updateRoles = this.#prepareRoles(stack, configs);
    return () => {
      updateRoles();
      for (const config of configs) this.named(config.name).update(config);
      this.#admission = new Admission(this.#cloud, this.functions, this.#threadLimit);
    };
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(this.functions.map((each) => each.stop()));
  }

  #prepareRoles(stack: Stack, configs: readonly FunctionConfig[]): ApplyUpdate {
    const roleArns = configs.map(({ roleArn }) => roleArn);
    return this.#principals.prepareUpdate(stack, roleArns);
  }

  async #attempt(target: LambdaFunction, call: Invocation, isSync: boolean): Promise<Outcome> {
    if (this.#isStopped) return { kind: 'throttled', reason: 'ConcurrentInvocationLimitExceeded' };
    const { traceId, runs } = extendLineage(call.traceId, target.lineageHash);
    if (runs > QUOTAS.lambda.runsPerChain && !target.config.allowsRecursion) {
      return this.#dropAsRecursive(target);
    }
    const reason = this.#admission.admit(target, isSync);
    this.#recordThrottles(reason ? 1 : 0);
    if (reason) {
      target.meter.throttled();
      return { kind: 'throttled', reason };
    }
    this.#running += 1;
    this.#recordConcurrency(this.#running);
    try {
      return await target.run({ ...call, traceId });
    } finally {
      this.#running -= 1;
    }
  }

  #dropAsRecursive({ config, meter }: LambdaFunction): Outcome {
    meter.droppedAsRecursive();
    this.#cloud.log.warnOnce(
      `Lambda stopped a chain in which this function ran ${QUOTAS.lambda.runsPerChain} times. ` +
        'If the loop is meant, set RecursiveLoop to Allow.',
      config.name,
    );
    return { kind: 'recursive' };
  }

  /** A long invocation counts in every second that it runs, not only in its first. */
  #sampleConcurrency(): void {
    if (this.#running > 0) this.#recordConcurrency(this.#running);
    for (const { meter } of this.functions) meter.sampleConcurrency();
  }
}

function identityOf(config: FunctionConfig): [string, ...string[]] {
  return [config.name, config.physicalName, config.roleArn, config.architecture];
}
