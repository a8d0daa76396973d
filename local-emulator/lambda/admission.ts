import type { Cloud } from '../cloud.ts';
import { EmulatorError } from '../emulator-error.ts';
import { LOCAL_LIMITS, QUOTAS } from '../quotas.ts';
import { TokenBucket } from '../token-bucket.ts';
import type { FunctionConfig } from './function-config.ts';
import type { LambdaFunction } from './lambda-function.ts';

export type ThrottleReason =
  | 'ConcurrentInvocationLimitExceeded'
  | 'FunctionInvocationRateLimitExceeded'
  | 'ReservedFunctionConcurrentInvocationLimitExceeded'
  | 'ReservedFunctionInvocationRateLimitExceeded';

const ALWAYS_UNRESERVED = 100;

/** What the functions without a reservation share. Throws if Lambda would refuse the reservations. */
export function unreservedConcurrency(
  concurrency: number,
  configs: readonly FunctionConfig[],
): number {
  const left = configs.reduce((rest, each) => rest - (each.reservedConcurrency ?? 0), concurrency);
  if (left >= Math.min(concurrency, ALWAYS_UNRESERVED)) return left;
  throw new EmulatorError(
    `An account with a concurrency of ${concurrency} would refuse this stack: ` +
      `${ALWAYS_UNRESERVED} must stay unreserved. Reserve less, or nothing.`,
  );
}

/** Decides whether an invocation may start now: by the account's quotas, then the machine's. */
export class Admission {
  readonly #cloud: Cloud;
  readonly #functions: readonly LambdaFunction[];
  readonly #threadLimit: number;
  readonly #unreserved: number;
  readonly #accountRate: TokenBucket;
  readonly #reservedRates = new Map<LambdaFunction, TokenBucket>();

  constructor(cloud: Cloud, functions: readonly LambdaFunction[], threadLimit: number) {
    const { concurrency } = cloud.profile;
    this.#cloud = cloud;
    this.#functions = functions;
    this.#threadLimit = threadLimit;
    this.#accountRate = this.#rateFor(concurrency);
    this.#unreserved = unreservedConcurrency(
      concurrency,
      functions.map(({ config }) => config),
    );
    for (const each of functions) {
      const reserved = each.config.reservedConcurrency;
      if (reserved !== undefined) this.#reservedRates.set(each, this.#rateFor(reserved));
    }
  }

  /** Why the invocation is throttled, or undefined if it must now start. */
  admit(target: LambdaFunction, isSync: boolean): ThrottleReason | undefined {
    const reason = this.#concurrencyRefusal(target) ?? (isSync && this.#rateRefusal(target));
    if (reason) return reason;
    if (target.idleCount > 0 || this.#makeRoomForThread(target)) return undefined;
    this.#cloud.log.warnOnce(
      `Throttled by the emulator's limit of ${this.#threadLimit} threads, not by an AWS quota.`,
      target.config.name,
    );
    return 'ConcurrentInvocationLimitExceeded';
  }

  #concurrencyRefusal({ config, concurrency }: LambdaFunction): ThrottleReason | undefined {
    if (config.reservedConcurrency !== undefined) {
      const isFull = concurrency >= config.reservedConcurrency;
      return isFull ? 'ReservedFunctionConcurrentInvocationLimitExceeded' : undefined;
    }
    const running = this.#sum((each) =>
      each.config.reservedConcurrency === undefined ? each.concurrency : 0,
    );
    return running >= this.#unreserved ? 'ConcurrentInvocationLimitExceeded' : undefined;
  }

  #rateRefusal(target: LambdaFunction): ThrottleReason | undefined {
    if (this.#reservedRates.get(target)?.take() === false) {
      return 'ReservedFunctionInvocationRateLimitExceeded';
    }
    return this.#accountRate.take() ? undefined : 'FunctionInvocationRateLimitExceeded';
  }

  #makeRoomForThread(target: LambdaFunction): boolean {
    const share = Math.ceil(this.#threadLimit * LOCAL_LIMITS.threadShareOfOneFunction);
    if (target.threadCount >= share) return false;
    if (this.#sum(({ threadCount }) => threadCount) < this.#threadLimit) return true;
    const idlest = this.#functions.reduce((a, b) => (b.idleCount > a.idleCount ? b : a));
    if (idlest.idleCount === 0) return false;
    idlest.evictOne();
    return true;
  }

  #rateFor(concurrency: number): TokenBucket {
    const perSecond = concurrency * QUOTAS.lambda.requestsPerConcurrency;
    return new TokenBucket(this.#cloud.clock, perSecond, perSecond);
  }

  #sum(measure: (each: LambdaFunction) => number): number {
    return this.#functions.reduce((total, each) => total + measure(each), 0);
  }
}
