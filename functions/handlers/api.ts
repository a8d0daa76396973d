import { handle } from 'hono/aws-lambda';
import type { GameBuild } from '../../engine/game/build.ts';
import { IN_REQUEST } from '../aws/client-settings.ts';
import { setting } from '../aws/environment.ts';
import { openCloud } from '../aws/open-cloud.ts';
import { createRoutes } from '../services/routes.ts';

export function createApi(builds: readonly GameBuild[]): ReturnType<typeof handle> {
  return handle(
    createRoutes({ ...openCloud('api', setting('masterFunction'), IN_REQUEST), builds }),
  );
}
