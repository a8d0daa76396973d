import type { PathParameters, Route } from '../../../engine/contracts/api/route.ts';

/** Who made a request. On a route that anyone may call, only `address` is filled in. */
export interface Caller {
  readonly userId: string;
  readonly isOperator: boolean;
  readonly token: string;
  /** A hash of the network address. */
  readonly address: string;
}

/** A route with the code that answers it. */
export interface Endpoint {
  readonly route: Route;
  /** An operator's POST that a page repeats by itself. It is no deed, and is not audited. */
  readonly isRoutine?: true;
  /** Takes the path's parameters and the checked request, as one object. */
  answer(request: unknown, caller: Caller): Promise<unknown>;
}

export function serve<Path extends string, Request, Reply>(
  route: Route<Path, never, Request, Reply>,
  answer: (request: PathParameters<Path> & Request, caller: Caller) => Promise<NoInfer<Reply>>,
): Endpoint {
  return { route, answer };
}
