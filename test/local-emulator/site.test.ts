import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { writeAssembly } from './support/assembly.ts';
import { boot, type BootOptions } from './support/boot.ts';
import { rawRequest } from './support/raw-request.ts';
import { apiAddress, httpApi, lambda, socketApi, type Resources } from './support/resources.ts';
import { dial } from './support/sockets.ts';

const SITE_URL = { 'Fn::Sub': 'https://${Distribution.DomainName}' };

function deployment(properties: object): Resources[string] {
  const Properties = { DestinationBucketName: { Ref: 'Bucket' }, ...properties };
  return { Type: 'Custom::CDKBucketDeployment', Properties };
}

const SITE: Resources = {
  Bucket: { Type: 'AWS::S3::Bucket' },
  Distribution: {
    Type: 'AWS::CloudFront::Distribution',
    Properties: {
      DistributionConfig: {
        DefaultRootObject: 'index.html',
        DefaultCacheBehavior: { TargetOriginId: 's3', ResponseHeadersPolicyId: { Ref: 'Headers' } },
        Origins: [{ Id: 's3', DomainName: { 'Fn::GetAtt': ['Bucket', 'RegionalDomainName'] } }],
      },
    },
  },
  Headers: {
    Type: 'AWS::CloudFront::ResponseHeadersPolicy',
    Properties: {
      ResponseHeadersPolicyConfig: {
        CorsConfig: { AccessControlAllowOrigins: { Items: ['*'] } },
        SecurityHeadersConfig: {
          ContentSecurityPolicy: {
            ContentSecurityPolicy: 'connect-src wss://*.execute-api.us-east-1.amazonaws.com/live',
          },
          ContentTypeOptions: { Override: true },
        },
      },
    },
  },
  Page: deployment({
    SourceObjectKeys: ['page.zip', 'config.zip'],
    SourceMarkers: [
      {},
      { '<<a>>': apiAddress('https', 'Http'), '<<b>>': apiAddress('wss', 'Socket', '/live') },
    ],
    SourceMarkersConfig: [{}, { markerEncodings: { '<<b>>': 'JSON_VALUE' } }],
    Exclude: ['*.map'],
  }),
  Scripts: deployment({
    SourceObjectKeys: ['scripts.zip'],
    DestinationBucketKeyPrefix: 'assets',
    SystemMetadata: { 'cache-control': 'immutable' },
  }),
  // Would stop the boot if it were run: it has neither a Node.js runtime nor an asset.
  Uploader: { Type: 'AWS::Lambda::Function', Properties: { Runtime: 'python3.13' } },
};

function bootSite(options: BootOptions = {}) {
  const Variables = { CALLBACK: apiAddress('https', 'Socket', '/live') };
  const resources = {
    ...SITE,
    ...socketApi(),
    ...httpApi(),
    ...lambda('probe', { Environment: { Variables } }),
  };
  return boot(resources, {
    outputs: {
      Site: SITE_URL,
      Dashboard: 'https://us-east-1.console.aws.amazon.com/cloudwatch/home#dashboards/x',
    },
    files: {
      'asset.page/index.html': 'the page',
      'asset.page/index.map': 'left out',
      'asset.config/config.json': '{"apiUrl":"<<a>>","socketUrl":<<b>>}',
      'asset.scripts/deep/main.js': 'the script',
    },
    ...options,
  });
}

test('serves what the deployments upload, with their headers and the distribution’s', async () => {
  const { emulator } = await bootSite();
  expect(await rawRequest(`${emulator.url}/?query`)).toMatchObject({
    body: 'the page',
    headers: {
      'content-type': 'text/html',
      'x-content-type-options': 'nosniff',
      'content-security-policy': `connect-src ${emulator.url.replace('http', 'ws')}`,
    },
  });
  expect(await rawRequest(`${emulator.url}/assets/deep/main.js`)).toMatchObject({
    body: 'the script',
    headers: { 'content-type': 'text/javascript', 'cache-control': 'immutable' },
  });
  for (const path of ['/missing', '/index.map', '/../Test.template.json', '/%zz', '/stats']) {
    expect((await rawRequest(emulator.url, { path })).status).toBe(403);
  }
});

test('lets a page on another origin read a file, with a header that only such a request gets', async () => {
  const { emulator } = await bootSite();
  const allowed = async (headers: Record<string, string>) => {
    const response = await rawRequest(`${emulator.url}/config.json`, { headers });
    return response.headers['access-control-allow-origin'];
  };
  expect(await allowed({ origin: 'https://elsewhere.example' })).toBe('*');
  expect(await allowed({})).toBeUndefined();
});

test('turns every AWS address into one of its own', async () => {
  const { emulator } = await bootSite();
  const { apiUrl, socketUrl } = await (await fetch(`${emulator.url}/config.json`)).json();
  expect(await (await fetch(`${apiUrl}/v1/any`)).text()).toBe('handled');
  expect((await dial(socketUrl).handshake).status).toBe(101);
  expect(emulator.outputs).toEqual({ Site: emulator.url, Dashboard: emulator.dashboardUrl });
  expect(emulator.environmentOf('probe').CALLBACK).toContain(`${emulator.awsUrl}/`);
});

test('gives out addresses on the host that was asked, the same after a restart', async () => {
  const configFor = async (host: string) => {
    const { emulator } = await bootSite();
    const { body } = await rawRequest(`${emulator.url}/config.json`, { headers: { host } });
    return JSON.parse(body);
  };
  const config = await configFor('192.168.1.7:8080');
  expect(config.socketUrl).toMatch(/^ws:\/\/192\.168\.1\.7:8080\/.*\/live$/);
  expect(await configFor('192.168.1.7:8080')).toEqual(config);
  expect((await configFor('odd"host')).apiUrl).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

test('serves the player port over TLS', async () => {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  const { emulator } = await bootSite({ tls: { key, cert } });
  const { body } = await rawRequest(`${emulator.url}/config.json`, {
    ca: cert,
    servername: 'localhost',
  });
  expect(JSON.parse(body)).toEqual({
    apiUrl: expect.stringMatching(/^https:/),
    socketUrl: expect.stringMatching(/^wss:/),
  });
});

// Linux routes all of 127/8 to loopback, and a port bound to 127.0.0.1 refuses the rest of it.
test.runIf(process.platform === 'linux')('lan opens the player port and no other', async () => {
  const isOpen = (url: string) =>
    rawRequest(url.replace('127.0.0.1', '127.0.0.2')).then(
      () => true,
      () => false,
    );
  for (const lan of [false, true]) {
    const { url, controlUrl, awsUrl } = (await bootSite({ lan })).emulator;
    expect(await Promise.all([url, controlUrl, awsUrl].map(isOpen))).toEqual([lan, false, false]);
  }
});

test('an address that is joined from several markers is local too', async () => {
  const SourceMarkers = [{ '<<id>>': { Ref: 'Http' }, '<<suffix>>': { Ref: 'AWS::URLSuffix' } }];
  const Page = deployment({ SourceObjectKeys: ['config.zip'], SourceMarkers });
  const files = {
    'asset.config/config.json': 'https://<<id>>.execute-api.us-east-1.<<suffix>>',
    'asset.scripts/main.js': '',
  };
  const { emulator } = await boot({ ...SITE, ...httpApi(), Page }, { files });
  const { body } = await rawRequest(`${emulator.url}/config.json`);
  expect(body).toMatch(new RegExp(`^${emulator.url}/execute-api/\\w+$`));
});

test('a deploy replaces files, and keeps old ones unless it prunes', async () => {
  const site = (name: string, Prune: boolean) => {
    const Page = deployment({ SourceObjectKeys: ['page.zip'], Prune: false });
    const Scripts = deployment({
      SourceObjectKeys: ['scripts.zip'],
      DestinationBucketKeyPrefix: 'assets',
      Prune,
    });
    const page = { 'asset.page/index.html': name, [`asset.page/${name}.txt`]: name };
    const files = { ...page, [`asset.scripts/${name}.js`]: name };
    return [{ ...SITE, Page, Scripts }, { files }] as const;
  };
  const { emulator } = await boot(...site('first', false));
  const get = (path: string) => rawRequest(emulator.url + path);
  await emulator.deploy(writeAssembly(...site('second', false)));
  expect((await get('/')).body).toBe('second');
  expect((await get('/assets/first.js')).body).toBe('first');

  await emulator.deploy(writeAssembly(...site('third', true)));
  expect((await get('/assets/first.js')).status).toBe(403);
  expect((await get('/assets/third.js')).body).toBe('third');
  expect((await get('/first.txt')).body).toBe('first');
});
