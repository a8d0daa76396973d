import * as endpoints from './build-endpoints.ts';
import { defineRoute, nothing } from './route.ts';

export const getBuild = defineRoute({
  ...endpoints.getBuild,
  summary: "The hashes of a game's deployed code, of its wire format and of its maps.",
  request: nothing,
  errors: ['no-such-game'],
});

export const getMap = defineRoute({
  ...endpoints.getMap,
  summary: "One of a game's maps, packed. Its address holds its hash, so it may be kept for ever.",
  request: nothing,
  isImmutable: true,
  errors: ['no-such-game', 'no-such-map'],
});
