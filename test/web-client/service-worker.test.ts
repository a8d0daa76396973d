import { afterEach, expect, test, vi } from 'vitest';
import { keptMaps } from '../../infra/bundling/service-worker-bundle.ts';
import { serveSite } from '../../web-client/app/service-worker.ts';
import tag from '../projects/tag/game/rules.ts';

const ROOT = 'http://127.0.0.1/';
const release = {
  name: 'new',
  entry: 'assets/a.js',
  hashedFiles: ['assets/a.js'],
  otherFiles: ['index.html'],
};

afterEach(() => vi.useRealTimers());

/** A browser that still holds an older release, and another app's cache. */
function openWorker(page = 'kept assets/a.js') {
  const stores = new Map([
    ['ghostloop-old', new Map()],
    ['other', new Map()],
  ]);
  const read = (name: string, url: string) => stores.get(name)?.get(url)?.clone();
  const listeners = new Map();
  const fetch = vi.fn(async () => new Response(page));
  const caches = {
    has: async (name) => stores.has(name),
    keys: async () => [...stores.keys()],
    delete: async (name) => stores.delete(name),
    match: async (url, { cacheName }) => read(cacheName, url),
    async open(name) {
      const store = stores.get(name) ?? new Map();
      stores.set(name, store);
      const addAll = async (urls) => {
        for (const url of urls) store.set(url, await fetch());
      };
      return { addAll, match: async (url) => read(name, url) };
    },
  };
  const addEventListener = (type, listener) => listeners.set(type, listener);
  const [registration, clients] = [{ scope: ROOT }, { claim() {} }];
  serveSite({ registration, caches, clients, fetch, skipWaiting() {}, addEventListener }, release);
  function fire(type: string, request?: Request) {
    let work: Promise<Response> | undefined;
    const take = (promise) => (work = promise);
    listeners.get(type)({ request, waitUntil: take, respondWith: take });
    return work;
  }
  const get = (path: string, method = 'GET') =>
    fire('fetch', new Request(ROOT + path, { method }))?.then((response) => response.text());
  return { stores, fetch, fire, get };
}

test('the page comes from the network, unless that fails, errs or hangs', async () => {
  const { fetch, fire, get } = openWorker();
  await fire('install');
  vi.useFakeTimers();
  fetch.mockResolvedValueOnce(new Response('fresh'));
  expect(await get('?from=home#/play/tag')).toBe('fresh');
  fetch.mockRejectedValueOnce(new TypeError('offline'));
  expect(await get('')).toMatch(/^kept/);
  fetch.mockResolvedValueOnce(new Response('down', { status: 503 }));
  expect(await get('index.html')).toMatch(/^kept/);
  fetch.mockReturnValueOnce(new Promise(() => {}));
  const hanging = get('');
  await vi.advanceTimersByTimeAsync(3000);
  expect(await hanging).toMatch(/^kept/);
});

test('a hashed file needs no network, and the API and config.json are not touched', async () => {
  const { fetch, fire, get } = openWorker();
  await fire('install');
  fetch.mockClear();
  expect(await get('assets/a.js')).toMatch(/^kept/);
  expect([get('config.json'), get('v1/games'), get('', 'POST')]).toEqual(Array(3).fill(undefined));
  expect(fetch).not.toHaveBeenCalled();
});

test("a release drops the older ones' caches, and no others", async () => {
  const { stores, fire } = openWorker();
  await fire('install');
  await fire('activate');
  expect([...stores.keys()]).toEqual(['other', 'ghostloop-new']);
});

test("in mid-deploy it does not keep another release's page", async () => {
  const { stores, fire } = openWorker('assets/b.js');
  await expect(fire('install')).rejects.toThrow('another release');
  expect([...stores.keys()]).toEqual(['ghostloop-old', 'other']);
});

test('a large map is kept only as the default or for a preset, and small ones up to a sum', () => {
  const large = 'x'.repeat(50_001);
  const small = Array.from({ length: 12 }, (_, index) => [`s${index}`, 'x'.repeat(50_000)]);
  const maps = { first: large, preset: large, spare: large, ...Object.fromEntries(small) };
  const rules = { ...tag, presets: [{ options: { map: 'preset' } }] };
  expect(keptMaps({ rules, maps, defaultMap: 'first' })).toEqual([
    'first',
    'preset',
    ...small.slice(0, 10).map(([name]) => name),
  ]);
  const online = { ...rules, playsOffline: false };
  expect(keptMaps({ rules: online, maps, defaultMap: 'first' })).toEqual([]);
});
