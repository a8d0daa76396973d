// The half of these routes that a caller needs, as in lobby-endpoints.ts. The rest is in builds.ts.
import * as v from 'valibot';

export const getBuild = {
  method: 'GET',
  path: '/v1/games/{game}/build',
  access: 'anyone',
  reply: v.object({
    codeHash: v.string(),
    wireHashes: v.record(v.string(), v.number()),
    /** By the map's name. */
    mapHashes: v.record(v.string(), v.string()),
  }),
} as const;

export const getMap = {
  method: 'GET',
  path: '/v1/games/{game}/maps/{mapHash}',
  access: 'user',
  reply: v.object({ packed: v.string() }),
} as const;

export type DeployedBuild = v.InferOutput<typeof getBuild.reply>;
