import type { Poster } from '../host/cloud.ts';
import { ServiceError } from './service-error.ts';
import { pathSegment, type SignedClient } from './signed-client.ts';

const BYTES = { 'content-type': 'application/octet-stream' };

const pathOf = (connectionId: string): string => `/@connections/${pathSegment(connectionId)}`;

export function socketPoster(client: SignedClient): Poster {
  return {
    post: async (connectionId, text) =>
      await client
        .call({ method: 'POST', path: pathOf(connectionId), headers: BYTES, body: text })
        .then(() => 'sent' as const, unlessGone),
    async hangUp(connectionId) {
      await client.call({ method: 'DELETE', path: pathOf(connectionId) }).catch(unlessGone);
    },
  };
}

function unlessGone(error: unknown): 'gone' {
  if (error instanceof ServiceError && error.status === 410) return 'gone';
  throw error;
}
