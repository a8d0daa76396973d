/** The parts that the events and replies of both kinds of API have in common. */
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import * as v from 'valibot';

const headerValue = v.pipe(
  v.union([v.string(), v.number(), v.boolean()]),
  v.transform(String),
  v.regex(/^[\t\x20-\x7e\x80-\xff]*$/),
);
const headerName = v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/), v.toLowerCase());

export const proxyReplySchema = v.object({
  statusCode: v.pipe(v.number(), v.integer(), v.minValue(200), v.maxValue(599)),
  headers: v.nullish(v.record(headerName, headerValue), {}),
  cookies: v.nullish(v.array(headerValue), []),
  body: v.nullish(v.string(), ''),
  isBase64Encoded: v.nullish(v.boolean(), false),
});
export type ProxyReply = v.InferOutput<typeof proxyReplySchema>;

/** A connection or request id: sixteen characters, the last of them `=`. */
export function newGatewayId(): string {
  return `${randomBytes(11).toString('base64url')}=`;
}

/** As in `25/Dec/2026:10:53:45 +0000`. */
export function formatRequestTime(epochMs: number): string {
  const [, day, month, year, time] = new Date(epochMs).toUTCString().split(' ');
  return `${day}/${month}/${year}:${time} +0000`;
}

export function sourceIpOf(request: IncomingMessage): string {
  return request.socket.remoteAddress ?? '127.0.0.1';
}

/** The headers as the client spelled them. */
export function headerPairs({ rawHeaders }: IncomingMessage): [string, string][] {
  return rawHeaders.flatMap((name, index): [string, string][] =>
    index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? '']] : [],
  );
}

/** Gathers the values of each name, and reduces them to what an event holds. */
export function groupValues<T>(
  pairs: Iterable<[string, string]>,
  reduce: (values: string[]) => T,
): Record<string, T> {
  const groups = new Map<string, string[]>();
  for (const [name, value] of pairs) {
    const values = groups.get(name) ?? [];
    values.push(value);
    groups.set(name, values);
  }
  return Object.fromEntries([...groups].map(([name, values]) => [name, reduce(values)]));
}
