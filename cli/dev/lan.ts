import { networkInterfaces } from 'node:os';

/** Containers, virtual machines and tunnels, which a phone on the Wi-Fi seldom reaches. */
const VIRTUAL_INTERFACE = /^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg)/i;

/** This computer's IPv4 addresses on its networks, the likeliest to reach a phone first. */
export function lanHosts(interfaces = networkInterfaces()): string[] {
  const isVirtual = (name: string): number => Number(VIRTUAL_INTERFACE.test(name));
  return Object.entries(interfaces)
    .toSorted(([a], [b]) => isVirtual(a) - isVirtual(b))
    .flatMap(([, addresses]) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
}

/** The same server, by another of its addresses. */
export function onHost(url: string, host: string): string {
  const address = new URL(url);
  address.hostname = host;
  return address.origin;
}
