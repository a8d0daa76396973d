import { describe, expect, test } from 'vitest';
import { boot } from './support/boot.ts';
import { httpApi, type ApiOptions } from './support/resources.ts';
import { loggedEvents } from './support/sockets.ts';

const replying = (reply: unknown) => `/v1/a?reply=${encodeURIComponent(JSON.stringify(reply))}`;

async function bootApi(options: ApiOptions = {}) {
  const outputs = { ApiUrl: { 'Fn::GetAtt': ['Http', 'ApiEndpoint'] } };
  const booted = await boot(httpApi(options), { outputs });
  return {
    ...booted,
    call: (path: string, init?: RequestInit) => fetch(booted.emulator.outputs.ApiUrl + path, init),
    lastEvent: () => loggedEvents(booted).at(-1),
  };
}

describe('a request', () => {
  test('becomes an event of format 2.0', async () => {
    const { call, lastEvent, emulator } = await bootApi();
    const headers = { 'Content-Type': 'application/json', Cookie: 'a=1; b=2' };
    await call('/v1/rooms/a%20b?x=1&x=2', { method: 'POST', headers, body: '{"é":1}' });
    expect(lastEvent()).toMatchObject({
      version: '2.0',
      routeKey: 'ANY /v1/{proxy+}',
      rawPath: '/v1/rooms/a%20b',
      rawQueryString: 'x=1&x=2',
      queryStringParameters: { x: '1,2' },
      pathParameters: { proxy: 'rooms/a b' },
      cookies: ['a=1', 'b=2'],
      headers: { 'content-type': 'application/json' },
      requestContext: { stage: '$default', http: { method: 'POST', sourceIp: '127.0.0.1' } },
      body: '{"é":1}',
      isBase64Encoded: false,
    });
    await call('/v1/a', { method: 'PUT', body: Uint8Array.of(255) });
    expect(lastEvent()).toMatchObject({ body: '/w==', isBase64Encoded: true });
    expect(lastEvent()).not.toHaveProperty('queryStringParameters');
    expect(emulator.usage()).toMatchObject({ httpRequests: 2, bytesOut: 2 * 'handled'.length });
  });

  test('takes the most specific route', async () => {
    const routes = ['ANY /{all+}', 'GET /{all+}', 'GET /rooms/{id}', 'GET /rooms/open', '$default'];
    const { call, lastEvent } = await bootApi({ routes });
    for (const [method, path, routeKey] of [
      ['GET', '/rooms/open', 'GET /rooms/open'],
      ['GET', '/rooms/7', 'GET /rooms/{id}'],
      ['GET', '/rooms/7/seats', 'GET /{all+}'],
      ['POST', '/rooms/7', 'ANY /{all+}'],
      ['GET', '/', '$default'],
    ] as const) {
      await call(path, { method });
      expect(lastEvent().routeKey).toBe(routeKey);
    }
  });
});

describe('the reply', () => {
  test("carries the handler's status, headers, cookies and bytes", async () => {
    const { call } = await bootApi();
    const reply = { statusCode: 201, headers: { 'X-Own': 7 }, cookies: ['a=1', 'b=2'] };
    const response = await call(replying({ ...reply, body: '/w==', isBase64Encoded: true }));
    expect([response.status, response.headers.get('x-own')]).toEqual([201, '7']);
    expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
    expect(new Uint8Array(await response.arrayBuffer())).toEqual(Uint8Array.of(255));
    expect(await (await call(replying({ plain: true }))).json()).toEqual({ plain: true });
  });

  test("is the gateway's own when the handler gives none", async () => {
    const routes = ['ANY /v1/{proxy+}', 'GET /locked'];
    const { call, clock, lastEvent, total } = await bootApi({
      routes,
      unpermitted: ['GET /locked'],
    });
    const outcome = async (pending: Promise<Response>) => {
      const response = await pending;
      return `${response.status} ${(await response.json()).message}`;
    };
    expect(await outcome(call('/v2/a'))).toBe('404 Not Found');
    for (const path of ['/locked', '/v1/a?do=fail', replying({ statusCode: 200, body: {} })]) {
      expect(await outcome(call(path))).toBe('500 Internal Server Error');
    }
    for (const megabytes of [6, 11]) {
      const body = 'x'.repeat(megabytes * 1024 * 1024);
      expect(await outcome(call('/v1/a', { method: 'POST', body }))).toMatch(/^413/);
    }
    const hanging = outcome(call('/v1/a?do=hang'));
    await expect.poll(() => lastEvent().rawQueryString).toBe('do=hang');
    await clock.advance(30_000);
    expect(await hanging).toBe('503 Service Unavailable');
    expect([total('4xx'), total('5xx')]).toEqual([3, 4]);
  });

  test("is a 429 beyond the stage's throttle", async () => {
    const { call, clock } = await bootApi({ throttle: { rate: 2, burst: 1 } });
    const statuses = [];
    for (const waitMs of [0, 499, 2]) {
      await clock.advance(waitMs);
      statuses.push((await call('/v1/a')).status);
    }
    expect(statuses).toEqual([200, 429, 200]);
  });
});

describe('CORS', () => {
  const origin = 'https://game.example';
  const cors = {
    AllowOrigins: [origin],
    AllowMethods: ['GET'],
    AllowHeaders: ['authorization'],
    MaxAge: 60,
  };
  const allowed = ({ headers }: Response) => headers.get('access-control-allow-origin');

  test('answers a preflight by the template, without the function', async () => {
    const { call, stats } = await bootApi({ routes: ['GET /v1/{proxy+}'], cors });
    const asked = {
      origin,
      'access-control-request-method': 'GET',
      'access-control-request-headers': 'Authorization',
    };
    const preflight = (change = {}) =>
      call('/v1/a', { method: 'OPTIONS', headers: { ...asked, ...change } });
    const response = await preflight();
    expect([response.status, allowed(response)]).toEqual([204, origin]);
    expect(response.headers.get('access-control-max-age')).toBe('60');
    for (const name of Object.keys(asked))
      expect(allowed(await preflight({ [name]: 'other' }))).toBeNull();
    expect(stats('routes')?.invocations).toBe(0);
  });

  test("replaces the function's own headers", async () => {
    const { call } = await bootApi({ cors });
    const path = replying({ statusCode: 200, headers: { 'Access-Control-Allow-Origin': '*' } });
    expect(allowed(await call(path, { headers: { origin } }))).toBe(origin);
    expect(allowed(await call(path, { headers: { origin: 'https://other.example' } }))).toBeNull();
  });
});
