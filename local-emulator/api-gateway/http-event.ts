import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { ACCOUNT_ID } from '../stack/account.ts';
import type { ApiConfig } from './api-config.ts';
import type { RouteMatch } from './http-routing.ts';
import { formatRequestTime, groupValues, headerPairs, sourceIpOf } from './proxy-events.ts';

const TEXT_TYPE = /^(text\/|application\/(json|javascript|xml))/i;

export interface HttpCall {
  readonly request: IncomingMessage;
  readonly requestId: string;
  readonly playerOrigin: string;
  readonly path: string;
  readonly query: string;
  readonly body: Buffer;
  readonly nowMs: number;
}

/** The event of payload format 2.0. What is undefined here is missing from it, as on AWS. */
export function httpEvent(api: ApiConfig, match: RouteMatch, call: HttpCall): object {
  const { request, path, query, body, nowMs } = call;
  const routeKey = match.route.config.key;
  const sourceIp = sourceIpOf(request);
  const joined = (values: string[]): string => values.join(',');
  const { cookie, ...headers } = groupValues(
    headerPairs(request).map(([name, value]) => [name.toLowerCase(), value]),
    joined,
  );
  const isText =
    body.length === 0 || (TEXT_TYPE.test(headers['content-type'] ?? '') && isUtf8(body));
  const { host, protocol } = new URL(call.playerOrigin);
  return {
    version: '2.0',
    routeKey,
    rawPath: path,
    rawQueryString: query,
    cookies: cookie?.split(/;\s*/),
    headers: {
      ...headers,
      'x-forwarded-for': [headers['x-forwarded-for'], sourceIp].filter(Boolean).join(', '),
      'x-forwarded-proto': protocol.slice(0, -1),
    },
    queryStringParameters: query ? groupValues(new URLSearchParams(query), joined) : undefined,
    pathParameters: match.pathParameters,
    requestContext: {
      accountId: ACCOUNT_ID,
      apiId: api.id,
      domainName: host,
      domainPrefix: api.id,
      http: {
        method: request.method,
        path,
        protocol: `HTTP/${request.httpVersion}`,
        sourceIp,
        userAgent: headers['user-agent'] ?? '',
      },
      requestId: call.requestId,
      routeKey,
      stage: api.stage,
      time: formatRequestTime(nowMs),
      timeEpoch: nowMs,
    },
    body: body.length > 0 ? body.toString(isText ? 'utf8' : 'base64') : undefined,
    isBase64Encoded: !isText,
  };
}
