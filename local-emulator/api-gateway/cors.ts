import type { IncomingMessage } from 'node:http';
import { header } from '../http/messages.ts';
import { wildcard } from '../wildcard.ts';
import type { CorsConfig } from './api-config.ts';

export function isPreflight({ method, headers }: IncomingMessage): boolean {
  return method === 'OPTIONS' && 'origin' in headers && 'access-control-request-method' in headers;
}

/** The gateway refuses a request by sending no CORS header at all. */
export function corsHeaders(cors: CorsConfig, request: IncomingMessage): Record<string, string> {
  const { origin } = request.headers;
  if (origin === undefined || !allows(cors.AllowOrigins, origin)) return {};
  const preflight = isPreflight(request);
  if (preflight && !allowsPreflight(cors, request)) return {};
  const headers = {
    'access-control-allow-origin': cors.AllowOrigins.includes('*') ? '*' : origin,
    'access-control-allow-credentials': cors.AllowCredentials ? 'true' : '',
    'access-control-expose-headers': cors.ExposeHeaders.join(','),
    ...(preflight && {
      'access-control-allow-methods': cors.AllowMethods.join(','),
      'access-control-allow-headers': cors.AllowHeaders.join(','),
      'access-control-max-age': String(cors.MaxAge ?? ''),
    }),
  };
  return Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== ''));
}

function allowsPreflight(cors: CorsConfig, request: IncomingMessage): boolean {
  const method = header(request, 'access-control-request-method') ?? '';
  const names: string[] =
    header(request, 'access-control-request-headers')?.match(/[^\s,]+/g) ?? [];
  return (
    allows(cors.AllowMethods, method) && names.every((name) => allows(cors.AllowHeaders, name))
  );
}

function allows(patterns: readonly string[], value: string): boolean {
  return patterns.some((pattern) => wildcard(pattern, 'i').test(value));
}
