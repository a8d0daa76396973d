import * as v from 'valibot';
import { EmulatorError } from '../emulator-error.ts';
import type { Stack } from '../stack/stack.ts';
import { notModelled } from '../stack/template.ts';

const distributionSchema = v.object({
  DistributionConfig: v.object({
    DefaultRootObject: v.optional(v.string(), ''),
    DefaultCacheBehavior: v.object({
      TargetOriginId: v.string(),
      ResponseHeadersPolicyId: v.optional(v.string()),
    }),
    Origins: v.array(v.object({ Id: v.string(), DomainName: v.string() })),
    CacheBehaviors: notModelled('Further cache behaviours'),
    CustomErrorResponses: notModelled('Custom error responses'),
  }),
});

const ANY_ORIGIN_ONLY = "Only the origin '*' is modelled for the site.";

const securityHeadersSchema = v.object({
  ContentSecurityPolicy: v.optional(v.object({ ContentSecurityPolicy: v.string() })),
  ContentTypeOptions: v.optional(v.object({})),
  FrameOptions: v.optional(v.object({ FrameOption: v.string() })),
  ReferrerPolicy: v.optional(v.object({ ReferrerPolicy: v.string() })),
});
const headersPolicySchema = v.object({
  ResponseHeadersPolicyConfig: v.object({
    SecurityHeadersConfig: v.optional(securityHeadersSchema, {}),
    CorsConfig: v.optional(
      v.object({
        AccessControlAllowOrigins: v.object({
          Items: v.strictTuple([v.literal('*', ANY_ORIGIN_ONLY)], ANY_ORIGIN_ONLY),
        }),
      }),
    ),
    CustomHeadersConfig: v.optional(
      v.object({ Items: v.array(v.object({ Header: v.string(), Value: v.string() })) }),
      { Items: [] },
    ),
  }),
});

export interface Distribution {
  readonly bucketName: string;
  readonly rootObject: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Whether pages on other origins may read its files. */
  readonly allowsAnyOrigin: boolean;
}

export function readDistribution(stack: Stack): Distribution | undefined {
  const [first, second] = stack.resources('AWS::CloudFront::Distribution', distributionSchema);
  if (second) throw new EmulatorError(`The emulator serves one site. Remove ${second.logicalId}.`);
  if (!first) return undefined;
  const { DefaultRootObject, DefaultCacheBehavior, Origins } = first.properties.DistributionConfig;
  const { TargetOriginId, ResponseHeadersPolicyId } = DefaultCacheBehavior;
  const domainName = Origins.find(({ Id }) => Id === TargetOriginId)?.DomainName ?? '';
  const policy = ResponseHeadersPolicyId ? readPolicy(stack, ResponseHeadersPolicyId) : undefined;
  return {
    bucketName: domainName.replace(/\.s3\.([\w-]+\.)?amazonaws\.com$/, ''),
    rootObject: DefaultRootObject,
    headers: policy ? policyHeaders(policy) : {},
    allowsAnyOrigin: policy?.CorsConfig !== undefined,
  };
}

type HeadersPolicy = v.InferOutput<typeof headersPolicySchema>['ResponseHeadersPolicyConfig'];

function readPolicy(stack: Stack, policyId: string): HeadersPolicy {
  const policy = stack
    .resources('AWS::CloudFront::ResponseHeadersPolicy', headersPolicySchema)
    .find(({ ref }) => ref === policyId);
  if (!policy) {
    throw new EmulatorError(`Define the response headers policy ${policyId} in the stack itself.`);
  }
  return policy.properties.ResponseHeadersPolicyConfig;
}

/** Strict-Transport-Security is left out: a browser would hold every local server to it. */
function policyHeaders(policy: HeadersPolicy): Record<string, string> {
  const { SecurityHeadersConfig: security, CustomHeadersConfig: custom } = policy;
  const headers: [string, string | undefined][] = [
    ['content-security-policy', security.ContentSecurityPolicy?.ContentSecurityPolicy],
    ['x-content-type-options', security.ContentTypeOptions && 'nosniff'],
    ['x-frame-options', security.FrameOptions?.FrameOption],
    ['referrer-policy', security.ReferrerPolicy?.ReferrerPolicy],
    ...custom.Items.map(({ Header, Value }): [string, string] => [Header.toLowerCase(), Value]),
  ];
  return Object.fromEntries(headers.flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
