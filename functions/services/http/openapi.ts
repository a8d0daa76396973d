import { toJsonSchema } from '@valibot/to-json-schema';
import type * as v from 'valibot';
import { errorReply, PATH_PARAMETER, type Route } from '../../../engine/contracts/api/route.ts';

const ACCESS_TEXTS = {
  anyone: 'Anyone may call it.',
  user: 'It needs a session.',
  operator: "It needs an operator's session.",
};

/** The OpenAPI document, made from the declarations that check the requests. */
export function describeApi(routes: readonly Route[]): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes)
    (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  return {
    openapi: '3.1.0',
    info: { title: 'Ghostloop', version: '1' },
    paths,
    components: { securitySchemes: { session: { type: 'http', scheme: 'bearer' } } },
  };
}

/** Every code that a route may refuse with. */
export function errorCodesOf({ method, access, service, errors = [] }: Route): string[] {
  return [
    ...errors,
    ...(service ? ['service-off'] : []),
    ...(access === 'anyone' ? [] : ['signed-out', 'unavailable']),
    ...(access === 'operator' ? ['operators-only'] : []),
    ...(method === 'POST' ? ['too-large'] : []),
    'bad-request',
    'unknown-format',
    'internal',
  ];
}

function operationOf(route: Route): object {
  const { method, summary, access, request, reply, status = 200 } = route;
  const refusal = `A refusal. Its code is one of: ${errorCodesOf(route).join(', ')}.`;
  return {
    summary,
    description: ACCESS_TEXTS[access],
    security: access === 'anyone' ? [] : [{ session: [] }],
    parameters: parametersOf(route),
    ...(method === 'POST' && { requestBody: { content: contentOf(request) } }),
    responses: {
      [status]: { description: 'Success.', content: contentOf(reply) },
      default: { description: refusal, content: contentOf(errorReply) },
    },
  };
}

function parametersOf({ method, path, request }: Route): object[] {
  const inPath = [...path.matchAll(PATH_PARAMETER)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = method === 'GET' ? schemaOf(request) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function contentOf(schema: v.GenericSchema): object {
  return { 'application/json': { schema: schemaOf(schema) } };
}

/** A check that JSON Schema cannot state is left out of the document, and still made. */
function schemaOf(schema: v.GenericSchema): ReturnType<typeof toJsonSchema> {
  const { $schema: _, ...described } = toJsonSchema(schema, {
    target: 'draft-2020-12',
    typeMode: 'input',
    errorMode: 'ignore',
  });
  return described;
}
