import * as v from 'valibot';
import { OPTIONAL_SERVICES } from '../services.ts';
import { defineRoute, nothing } from './route.ts';

/** The games, and the optional services that are on. */
export const getPlatform = defineRoute({
  method: 'GET',
  path: '/v1/platform',
  summary: 'The games, and the optional services that are on.',
  access: 'anyone',
  request: nothing,
  reply: v.object({
    services: v.array(v.picklist(OPTIONAL_SERVICES)),
    games: v.array(v.object({ id: v.string(), title: v.string(), isByInvitation: v.boolean() })),
  }),
});

/** Describes this API in OpenAPI 3.1. */
export const getOpenApi = defineRoute({
  method: 'GET',
  path: '/v1/openapi.json',
  summary: 'Describes this API in OpenAPI 3.1.',
  access: 'anyone',
  request: nothing,
  reply: v.record(v.string(), v.unknown()),
});
