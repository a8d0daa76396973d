import * as v from 'valibot';

const text = v.fallback(v.optional(v.string()), undefined);
const errorBody = v.fallback(
  v.pipe(
    v.string(),
    v.parseJson(),
    v.object({ code: text, __type: text, message: text, Message: text }),
  ),
  {},
);

/** DynamoDB's, which come with a 400. The others' come with a 429. */
const THROTTLES =
  /^(ProvisionedThroughputExceededException|ThrottlingException|RequestLimitExceeded)$/;

/** An AWS service's refusal, with the name and the message that the SDK would give it. */
export class ServiceError extends Error {
  readonly status: number;

  constructor(status: number, errorType: string | undefined, body: string) {
    const { code, __type: type, message, Message } = v.parse(errorBody, body);
    super(message ?? Message ?? `HTTP ${status}`);
    this.status = status;
    // As in `com.amazonaws.dynamodb.v20120810#ThrottlingException` and `GoneException:http://…`.
    this.name = (errorType ?? code ?? type ?? 'Unknown').replaceAll(/[:,].*|^[^:,]*#/g, '');
  }

  get isThrottle(): boolean {
    return this.status === 429 || THROTTLES.test(this.name);
  }
}
