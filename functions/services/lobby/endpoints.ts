import * as routes from '../../../engine/contracts/api/lobby.ts';
import { serve, type Endpoint } from '../http/endpoint.ts';
import type { Platform } from '../platform.ts';
import { Lobby } from './lobby.ts';
import { recordingPage } from './recordings.ts';

export function lobbyEndpoints(platform: Platform): Endpoint[] {
  const lobby = new Lobby(platform);
  return [
    serve(routes.quickPlay, ({ game, options }, { userId }) =>
      lobby.quickPlay(userId, game, options),
    ),
    serve(routes.createRoom, ({ game, options }, { userId }) =>
      lobby.createRoom(userId, game, options),
    ),
    serve(routes.joinRoom, ({ roomId }, { userId }) => lobby.join(userId, roomId)),
    serve(routes.issueTicket, async ({ roomId }, { userId, address }) => ({
      ticket: await lobby.issueTicket(userId, roomId, address),
    })),
    serve(routes.getRoomStatus, ({ roomId }, { userId }) => lobby.status(userId, roomId)),
    serve(routes.getRecording, (request, { address }) =>
      recordingPage(platform, { ...request, address }),
    ),
  ];
}
