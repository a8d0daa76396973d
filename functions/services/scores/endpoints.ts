import type { Endpoint } from '../http/endpoint.ts';
import type { Platform } from '../platform.ts';

export function scoreEndpoints(_platform: Platform): Endpoint[] {
  return [];
}
