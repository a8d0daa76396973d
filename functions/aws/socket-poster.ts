import {
  DeleteConnectionCommand,
  GoneException,
  PostToConnectionCommand,
  type ApiGatewayManagementApiClient,
} from '@aws-sdk/client-apigatewaymanagementapi';
import type { Poster } from '../host/cloud.ts';

export function socketPoster(client: ApiGatewayManagementApiClient): Poster {
  return {
    post: (connectionId, text) =>
      client
        .send(new PostToConnectionCommand({ ConnectionId: connectionId, Data: text }))
        .then(() => 'sent' as const, unlessGone),
    async hangUp(connectionId) {
      await client
        .send(new DeleteConnectionCommand({ ConnectionId: connectionId }))
        .catch(unlessGone);
    },
  };
}

function unlessGone(error: unknown): 'gone' {
  if (error instanceof GoneException) return 'gone';
  throw error;
}
