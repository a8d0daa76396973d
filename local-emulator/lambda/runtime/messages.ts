/** What an execution environment's thread and the emulator say to each other. */

export interface InvokeMessage {
  readonly requestId: string;
  readonly payload: string;
  readonly traceId: string;
  readonly invokedArn: string;
  readonly timeoutMs: number;
  readonly clientContext: unknown;
}

export interface FunctionError {
  readonly errorType: string;
  readonly errorMessage: string;
  readonly trace?: readonly string[];
}

export interface Output {
  readonly kind: 'output';
  readonly text: string;
  /** Lambda wraps what goes through the global console, and passes the streams on as they are. */
  readonly source: 'console' | 'stdout' | 'stderr';
  /** The level of the console's method, in capitals. */
  readonly level?: string;
}

export type RuntimeMessage =
  | Output
  | { readonly kind: 'ready' }
  | { readonly kind: 'init-failed'; readonly error: FunctionError }
  | { readonly kind: 'returned'; readonly payload: string; readonly durationMs: number }
  | { readonly kind: 'threw'; readonly error: FunctionError; readonly durationMs: number }
  | { readonly kind: 'unfinished-work'; readonly resources: readonly string[] };

export function describeError(error: unknown): FunctionError {
  if (!(error instanceof Error)) return { errorType: typeof error, errorMessage: String(error) };
  return { errorType: error.name, errorMessage: error.message, trace: error.stack?.split('\n') };
}
