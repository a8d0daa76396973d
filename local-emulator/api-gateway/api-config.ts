import * as v from 'valibot';
import { EmulatorError } from '../emulator-error.ts';
import { QUOTAS } from '../quotas.ts';
import type { Resource, Stack } from '../stack/stack.ts';
import { notModelled } from '../stack/template.ts';

const list = v.optional(v.array(v.string()), []);
const corsSchema = v.object({
  AllowOrigins: list,
  AllowMethods: list,
  AllowHeaders: list,
  ExposeHeaders: list,
  AllowCredentials: v.optional(v.boolean(), false),
  MaxAge: v.optional(v.number()),
});
const apiSchema = v.object({
  ProtocolType: v.picklist(['HTTP', 'WEBSOCKET']),
  RouteSelectionExpression: v.optional(v.string(), ''),
  CorsConfiguration: v.optional(corsSchema),
  Body: notModelled('OpenAPI bodies'),
});
const throttleSchema = v.object({
  ThrottlingRateLimit: v.optional(v.number(), QUOTAS.apiGateway.requestsPerSecond),
  ThrottlingBurstLimit: v.optional(v.number(), QUOTAS.apiGateway.burst),
});
const stageSchema = v.object({
  ApiId: v.string(),
  StageName: v.string(),
  DefaultRouteSettings: v.optional(throttleSchema, {}),
  RouteSettings: v.optional(v.record(v.string(), throttleSchema), {}),
});
const routeSchema = v.object({
  ApiId: v.string(),
  RouteKey: v.string(),
  Target: v.string(),
  AuthorizationType: v.optional(v.literal('NONE', 'Authorizers are not modelled.')),
});
const integrationSchema = v.object({
  IntegrationType: v.literal('AWS_PROXY', 'Only Lambda proxy integrations are modelled.'),
  IntegrationUri: v.string(),
  PayloadFormatVersion: v.optional(v.string()),
  TimeoutInMillis: v.optional(v.number()),
  CredentialsArn: notModelled('Integration roles'),
});

export type CorsConfig = v.InferOutput<typeof corsSchema>;

export interface RouteConfig {
  readonly key: string;
  readonly functionArn: string;
  readonly timeoutMs: number;
  /** Whether a WebSocket route sends its function's `body` back to the client. */
  readonly hasResponse: boolean;
  readonly requestsPerSecond: number;
  readonly burst: number;
}

export interface ApiConfig {
  readonly id: string;
  readonly protocol: 'HTTP' | 'WEBSOCKET';
  readonly stage: string;
  readonly routeSelection: string;
  readonly cors: CorsConfig | undefined;
  readonly routes: readonly RouteConfig[];
}

export function readApiConfigs(stack: Stack): ApiConfig[] {
  return stack.resources('AWS::ApiGatewayV2::Api', apiSchema).map((api) => {
    const isOurs = (each: Resource<{ ApiId: string }>): boolean =>
      each.properties.ApiId === api.ref;
    const [stage, second] = stack.resources('AWS::ApiGatewayV2::Stage', stageSchema).filter(isOurs);
    if (!stage || second) throw new EmulatorError(`Give ${api.logicalId} exactly one stage.`);
    const protocol = api.properties.ProtocolType;
    const routes = stack.resources('AWS::ApiGatewayV2::Route', routeSchema).filter(isOurs);
    return {
      id: api.ref,
      protocol,
      stage: stage.properties.StageName,
      routeSelection: api.properties.RouteSelectionExpression,
      cors: api.properties.CorsConfiguration,
      routes: routes.map((route) => readRoute(stack, route, stage.properties, protocol === 'HTTP')),
    };
  });
}

function readRoute(
  stack: Stack,
  route: Resource<v.InferOutput<typeof routeSchema>>,
  stage: v.InferOutput<typeof stageSchema>,
  isHttp: boolean,
): RouteConfig {
  const { RouteKey, Target } = route.properties;
  const integration = stack
    .resources('AWS::ApiGatewayV2::Integration', integrationSchema)
    .find(({ ref }) => Target === `integrations/${ref}`)?.properties;
  if (!integration) throw new EmulatorError(`The route ${RouteKey} names no integration.`);
  if (isHttp && integration.PayloadFormatVersion !== '2.0') {
    throw new EmulatorError(`The route ${RouteKey} must use the payload format 2.0 to run here.`);
  }
  const throttle = stage.RouteSettings[RouteKey] ?? stage.DefaultRouteSettings;
  const { integrationTimeoutMs } = isHttp ? QUOTAS.httpApi : QUOTAS.webSocket;
  return {
    key: RouteKey,
    functionArn: integration.IntegrationUri.replace(/^.*\/functions\/(.*)\/invocations$/, '$1'),
    timeoutMs: integration.TimeoutInMillis ?? integrationTimeoutMs,
    hasResponse: stack
      .resources('AWS::ApiGatewayV2::RouteResponse', v.object({ RouteId: v.string() }))
      .some(({ properties }) => properties.RouteId === route.ref),
    requestsPerSecond: throttle.ThrottlingRateLimit,
    burst: throttle.ThrottlingBurstLimit,
  };
}
