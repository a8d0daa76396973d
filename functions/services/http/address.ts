import { hashOf } from '../../store/secrets.ts';

/** Names a caller's network without storing its address. One home has a whole /64 of IPv6. */
export function addressName(sourceIp: string): string {
  if (!sourceIp.includes(':') || sourceIp.includes('.')) return hashOf(sourceIp).slice(0, 22);
  const [head = [], tail = []] = sourceIp
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => '0');
  const prefix = [...head, ...zeros, ...tail].slice(0, 4).map((group) => parseInt(group, 16));
  return hashOf(prefix.join()).slice(0, 22);
}
