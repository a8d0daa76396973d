/** A value that does not fit its schema, or bytes that do not. */
export class CodecError extends Error {
  override readonly name = 'CodecError';
  readonly #problem: string;
  #path = '';

  constructor(problem: string) {
    super(problem);
    this.#problem = problem;
  }

  /** Adds the field in which `error` arose to its message, and returns it to be thrown on. */
  static within(field: string | number, error: unknown): unknown {
    if (error instanceof CodecError) {
      error.#path = error.#path === '' ? `${field}` : `${field}.${error.#path}`;
      error.message = `${error.#path}: ${error.#problem}`;
    }
    return error;
  }
}
