const MILLION = 1_000_000;

export const BYTES_PER_GB = 1024 ** 3;

/** List prices in us-east-1, in USD for one unit, with no free tier. */
export const PRICES = {
  webSocketMessage: 1 / MILLION,
  connectionMinute: 0.25 / MILLION,
  httpRequest: 1 / MILLION,
  lambdaRequest: 0.2 / MILLION,
  gbSecond: { arm64: 0.0000133334, x86_64: 0.0000166667 },
  writeUnit: 0.625 / MILLION,
  readUnit: 0.125 / MILLION,
  event: 1 / MILLION,
  logGb: 0.5,
  dataOutGb: 0.09,
} as const;

/** The functions' sizes, unless the stack is given others. */
export const DEFAULT_MEMORY_MB = {
  gateway: 768,
  master: 1769,
  slave: 1769,
  sender: 1024,
  api: 768,
} as const;
