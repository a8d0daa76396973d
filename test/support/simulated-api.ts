import { defaultLimits } from '../../engine/contracts/usage-limits.ts';
import { createRoutes } from '../../functions/services/routes.ts';
import type { World, WorldSetup } from '../simulation/world.ts';

interface Request {
  token?: string;
  body?: string;
  sourceIp?: string;
}

/** The real HTTP routes on a simulated world's table and clock. Its calls take no time. */
export function apiOf(world: World, { builds, limits }: WorldSetup) {
  const routes = createRoutes({
    store: world.store,
    clock: world.clock,
    builds,
    limits: { ...defaultLimits(10), ...limits },
    log: {
      warn() {},
      error: (message, details) => world.errors.push(`${message} ${JSON.stringify(details)}`),
    },
  });
  const call = async (method: string, path: string, request: Request) => {
    const { token, body, sourceIp = '192.0.2.1' } = request;
    const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };
    const event = { requestContext: { http: { sourceIp } } };
    const response = await routes.request(`/v1/${path}`, { method, headers, body }, event);
    return { status: response.status, ...(await response.json()) };
  };
  return {
    get: (path: string, request: Request = {}) => call('GET', path, request),
    post: (path: string, request: Request = {}) => call('POST', path, request),
  };
}
