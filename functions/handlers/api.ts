import { Logger } from '@aws-lambda-powertools/logger';
import { handle } from 'hono/aws-lambda';
import { systemClock } from '../../engine/clock.ts';
import type { GameBuild } from '../../engine/game/build.ts';
import { IN_REQUEST } from '../aws/client-settings.ts';
import { usageLimits } from '../aws/environment.ts';
import { openStore } from '../aws/open-store.ts';
import { createRoutes } from '../services/routes.ts';

export function createApi(builds: readonly GameBuild[]): ReturnType<typeof handle> {
  const log = new Logger({ serviceName: 'api' });
  return handle(
    createRoutes({
      store: openStore(IN_REQUEST),
      clock: systemClock,
      log,
      builds,
      limits: usageLimits(),
    }),
  );
}
