import { decodePath } from '../http/messages.ts';
import type { Route } from './route.ts';

export interface RouteMatch {
  readonly route: Route;
  readonly pathParameters: Record<string, string> | undefined;
}

/** Picks the most specific route: a literal before a variable before a greedy one, then $default. */
export function httpRouter(
  routes: readonly Route[],
): (method: string, path: string) => RouteMatch | undefined {
  const fallback = routes.find(({ config }) => config.key === '$default');
  const compiled = routes
    .filter((route) => route !== fallback)
    .map((route) => ({ route, ...compile(route.config.key) }))
    .toSorted((a, b) => (a.rank < b.rank ? -1 : 1));
  return (method, path) => {
    for (const { route, routeMethod, pattern, names } of compiled) {
      const found = (routeMethod === 'ANY' || routeMethod === method) && pattern.exec(path);
      if (!found) continue;
      const values = names.map((name, index) => [name, decodePath(found[index + 1] ?? '')]);
      return { route, pathParameters: names.length > 0 ? Object.fromEntries(values) : undefined };
    }
    return fallback && { route: fallback, pathParameters: undefined };
  };
}

function compile(routeKey: string): {
  routeMethod: string;
  pattern: RegExp;
  names: string[];
  rank: string;
} {
  const [routeMethod = '', template = ''] = routeKey.split(' ');
  const segments = template.split('/').map((segment) => {
    if (segment.endsWith('+}')) return { source: '(.+)', rank: 2, names: [segment.slice(1, -2)] };
    if (segment.endsWith('}')) return { source: '([^/]+)', rank: 1, names: [segment.slice(1, -1)] };
    return { source: segment.replaceAll(/\W/g, '\\$&'), rank: 0, names: [] };
  });
  return {
    routeMethod,
    pattern: new RegExp(`^${segments.map(({ source }) => source).join('/')}$`),
    names: segments.flatMap(({ names }) => names),
    rank: `${segments.map(({ rank }) => rank).join('')} ${routeMethod === 'ANY' ? 1 : 0}`,
  };
}
