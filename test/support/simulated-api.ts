import { defaultLimits } from '../../engine/contracts/usage-limits.ts';
import { createRoutes } from '../../functions/services/routes.ts';
import { ApiClient } from '../../web-client/sdk/index.ts';
import type { World, WorldSetup } from '../simulation/world.ts';

interface Request {
  token?: string;
  body?: string;
  sourceIp?: string;
}

/** The real HTTP routes on a simulated world's table and clock. Its calls take no time. */
export function apiOf(world: World, { limits }: Pick<WorldSetup, 'limits'> = {}) {
  const routes = createRoutes({
    ...world.instantPlatform(),
    limits: { ...defaultLimits(10), ...limits },
  });
  const call = async (method: string, path: string, request: Request) => {
    const { token, body, sourceIp = '192.0.2.1' } = request;
    const headers = token === undefined ? undefined : { authorization: `Bearer ${token}` };
    const event = { requestContext: { http: { sourceIp } } };
    const response = await routes.request(`/v1/${path}`, { method, headers, body }, event);
    return { status: response.status, ...(await response.json()) };
  };
  return {
    /** The real SDK on these routes. It becomes a guest of its own at its first call. */
    client: (sourceIp = '192.0.2.1') =>
      new ApiClient(
        { apiUrl: 'http://127.0.0.1', socketUrl: 'ws://127.0.0.1/' },
        undefined,
        async (url, init) => routes.request(url, init, { requestContext: { http: { sourceIp } } }),
      ),
    get: (path: string, request: Request = {}) => call('GET', path, request),
    post: (path: string, request: Request = {}) => call('POST', path, request),
  };
}
