import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { formatBanner } from '../../cli/dev/banner.ts';
import { certificateFor } from '../../cli/dev/certificate.ts';
import { lanHosts, onHost } from '../../cli/dev/lan.ts';
import { scratchFolder } from '../infra/scratch.ts';

test('real networks are offered before virtual ones, and loopback not at all', () => {
  const at = (address: string, internal = false) => [
    { address, internal, family: 'IPv4' as const, netmask: '', mac: '', cidr: null },
  ];
  const interfaces = {
    lo: at('127.0.0.1', true),
    docker0: at('192.0.2.1'),
    wlan0: at('192.0.2.2'),
  };
  expect(lanHosts(interfaces)).toEqual(['192.0.2.2', '192.0.2.1']);
  expect(onHost('https://127.0.0.1:4280', '192.0.2.2')).toBe('https://192.0.2.2:4280');
});

test('the banner has a QR code only when there is an address for phones', () => {
  const banner = (lanUrls?: string[]) =>
    formatBanner({ url: 'http://a', controlUrl: 'http://b', dashboardUrl: 'http://c', lanUrls });
  const blackSquare = '\u001b[40m';
  expect(banner(['http://192.0.2.2:4280'])).toContain('On a phone: http://192.0.2.2:4280');
  expect(banner(['http://192.0.2.2:4280'])).toContain(blackSquare);
  expect(banner([])).toContain('no local network');
  expect(banner()).not.toContain(blackSquare);
});

test('a certificate is kept until the computer has an address that it lacks', async () => {
  const folder = scratchFolder({ 'certificate.json': 'damaged' });
  const first = await certificateFor(['192.0.2.2'], folder);
  expect(await certificateFor([], folder)).toEqual(first);

  const second = new X509Certificate((await certificateFor(['192.0.2.3'], folder)).cert);
  expect(second.subjectAltName).toBe('DNS:localhost, IP Address:127.0.0.1, IP Address:192.0.2.3');
});
