import { CfnParameter, Stack } from 'aws-cdk-lib/core';
import { describe, expect, test } from 'vitest';
import { Ghostloop, GhostloopStack } from '../../infra/index.ts';
import {
  emptyBundle,
  quickApp,
  synthesize,
  templateOf,
  type StackTemplate,
} from './stack-template.ts';

const domainName = 'play.example.com';
const certificateArn = 'arn:aws:acm:us-east-1:111111111111:certificate/abc-123';
const zone = { hostedZoneId: 'Z0123ABC', hostedZoneName: 'example.com' };

const inRegion = (region: string, props: object) =>
  new GhostloopStack(quickApp(), 'Live', { bundle: emptyBundle(), env: { region }, ...props });
const site = (stack: StackTemplate) =>
  stack.one('AWS::CloudFront::Distribution').Properties.DistributionConfig;
const origins = (stack: StackTemplate) =>
  stack.one('AWS::ApiGatewayV2::Api', (api) => api.ProtocolType === 'HTTP').Properties
    .CorsConfiguration.AllowOrigins;
const records = (stack: StackTemplate) =>
  stack
    .all('AWS::Route53::RecordSet')
    .map(({ Properties: each }) => [
      each.Type,
      each.Name,
      each.HostedZoneId,
      each.AliasTarget.DNSName,
    ]);

test('a name and a certificate serve the site there, and the outputs say where DNS must point', () => {
  const stack = templateOf(inRegion('eu-west-1', { domainName, certificateArn }));
  expect(site(stack)).toMatchObject({
    Aliases: [domainName],
    ViewerCertificate: {
      AcmCertificateArn: certificateArn,
      MinimumProtocolVersion: 'TLSv1.2_2021',
      SslSupportMethod: 'sni-only',
    },
  });
  expect(stack.outputs.PlayUrl.Value).toBe('https://play.example.com');
  expect(stack.outputs.DnsTarget.Value).toBe('<Distribution.DomainName>');
  expect([...records(stack), ...stack.all('AWS::CertificateManager::Certificate')]).toEqual([]);
});

test.each([
  [domainName, 'example.com'],
  ['example.com', 'Example.com.'],
])('%s gets alias records and a certificate through the zone %s', (name, hostedZoneName) => {
  const stack = templateOf(inRegion('us-east-1', { ...zone, domainName: name, hostedZoneName }));
  expect(records(stack)).toEqual(
    ['A', 'AAAA'].map((type) => [type, `${name}.`, 'Z0123ABC', '<Distribution.DomainName>']),
  );
  expect(stack.one('AWS::CertificateManager::Certificate').Properties).toMatchObject({
    ValidationMethod: 'DNS',
    DomainValidationOptions: [{ DomainName: name, HostedZoneId: 'Z0123ABC' }],
  });
  expect(site(stack).ViewerCertificate.AcmCertificateArn).toBe('<Certificate>');
  expect(stack.outputs.DnsTarget).toBeUndefined();
});

test('a stack with no Region that makes its certificate may be deployed only to us-east-1', () => {
  expect(JSON.stringify(synthesize({ domainName, ...zone }).rules)).toContain(
    '{"Fn::Equals":["<AWS::Region>","us-east-1"]}',
  );
  const given = synthesize({ domainName, certificateArn, ...zone });
  expect(JSON.stringify(given.rules)).not.toContain('us-east-1');
});

test('values that are known only at the deploy are passed on', () => {
  const stack = new Stack(quickApp(), 'Mine', { env: { region: 'eu-west-1' } });
  const later = (name: string) => new CfnParameter(stack, name).valueAsString;
  new Ghostloop(stack, 'Platform', {
    bundle: emptyBundle(),
    domainName: later('Name'),
    certificateArn: later('Arn'),
    hostedZoneId: later('ZoneId'),
    hostedZoneName: later('ZoneName'),
    allowedOrigins: [later('Origin')],
  });
  const template = templateOf(stack);
  expect(records(template)[0]).toEqual(['A', '<Name>.', '<ZoneId>', '<Distribution.DomainName>']);
  expect(origins(template)).toContain('<Origin>');
});

describe('a mistake', () => {
  const elsewhere = certificateArn.replace('us-east-1', 'eu-west-1');
  const named = { domainName, certificateArn };

  test.each([
    [{ domainName }, 'needs a certificate. Request one in us-east-1'],
    [{ certificateArn }, 'certificateArn is of no use without domainName'],
    [{ ...named, certificateArn: elsewhere }, 'is in eu-west-1, where CloudFront cannot use it'],
    [{ ...named, certificateArn: 'abc-123' }, 'Give arn:aws:acm:us-east-1:'],
    [{ ...named, hostedZoneId: 'Z0123ABC' }, 'needs both hostedZoneId and hostedZoneName'],
    [{ ...named, ...zone, hostedZoneId: 'example.com' }, "Give the zone's id"],
    [{ ...named, ...zone, domainName: 'badexample.com' }, 'is outside the zone example.com'],
    ...['https://example.com', 'Play.example.com', 'example.com.', '*.example.com', 'play', ''].map(
      (name) => [{ ...named, domainName: name }, 'Give a bare name in lower case'] as const,
    ),
    [{ allowedOrigins: ['https://Mine.example/game'] }, 'such as https://mine.example.'],
    [{ allowedOrigins: ['https://*.mine.example'] }, 'Give an origin alone'],
    [{ allowedOrigins: ['mine.example'] }, 'Give an origin alone'],
    [{ bundle: Promise.resolve() }, 'Give: await bundleGames()'],
  ])('such as %j is reported alone, with its fix', (props, fix) => {
    expect(() => inRegion('us-east-1', props)).toThrow(fix);
    expect(() => inRegion('us-east-1', props)).toThrow(/^.*\n.*$/);
  });

  test("is reported together with the other props'", () => {
    const props = { slaveMemoryMb: 1, domainName: 'play.example.org', ...zone };
    expect(() => inRegion('eu-west-1', props)).toThrow(
      /Live\/Platform.*\n.*slaveMemoryMb.*\n.*a stack in eu-west-1 cannot make.*\n.*outside the zone/,
    );
  });
});

describe('pages on other origins', () => {
  test("may read the site's files", () => {
    const policy = synthesize().one('AWS::CloudFront::ResponseHeadersPolicy').Properties;
    expect(policy.ResponseHeadersPolicyConfig.CorsConfig).toMatchObject({
      AccessControlAllowOrigins: { Items: ['*'] },
      AccessControlAllowCredentials: false,
    });
  });

  test('can be narrowed to a list, which always has the site itself', () => {
    const own = 'https://<Distribution.DomainName>';
    expect(origins(synthesize({ allowedOrigins: [] }))).toEqual([own]);
    const allowedOrigins = ['http://localhost:5173', 'https://play.example.com'];
    expect(origins(synthesize({ domainName, certificateArn, allowedOrigins }))).toEqual([
      'https://play.example.com',
      own,
      'http://localhost:5173',
    ]);
  });
});
