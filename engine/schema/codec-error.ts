/** A value that does not fit its schema, or bytes that do not. */
export class CodecError extends Error {
  override readonly name = 'CodecError';
  readonly problem: string;
  /** The way to the value, from the outside in. */
  readonly fields: (string | number)[] = [];

  constructor(problem: string) {
    super(problem);
    this.problem = problem;
  }

  /** Adds the field in which `error` arose to its message, and returns it to be thrown on. */
  static within(field: string | number, error: unknown): unknown {
    if (error instanceof CodecError) {
      error.fields.unshift(field);
      error.message = `${error.fields.join('.')}: ${error.problem}`;
    }
    return error;
  }
}
