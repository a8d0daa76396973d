import { readdirSync, statSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import * as v from 'valibot';
import type { Stack } from '../stack/stack.ts';
import { wildcard } from '../wildcard.ts';

const encodingSchema = v.picklist(['LITERAL', 'UNQUOTED_JSON_VALUE', 'JSON_VALUE']);
const markersConfigSchema = v.object({
  jsonEscape: v.optional(v.union([v.boolean(), v.string()]), false),
  markerEncodings: v.optional(v.record(v.string(), encodingSchema), {}),
});
const deploymentSchema = v.object({
  DestinationBucketName: v.string(),
  DestinationBucketKeyPrefix: v.optional(v.string(), ''),
  SourceObjectKeys: v.array(v.string()),
  SourceMarkers: v.optional(v.array(v.record(v.string(), v.unknown())), []),
  SourceMarkersConfig: v.optional(v.array(markersConfigSchema), []),
  SystemMetadata: v.optional(v.record(v.string(), v.string()), {}),
  Prune: v.optional(v.boolean(), true),
  Exclude: v.optional(v.array(v.string()), []),
  Include: v.optional(v.array(v.string()), []),
});
type Deployment = v.InferOutput<typeof deploymentSchema>;

export interface BucketObject {
  readonly bucketName: string;
  readonly key: string;
  readonly file: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Each marker in the file, and the text that a deploy puts in its place. */
  readonly markers: readonly (readonly [string, string])[];
}

/** What the stack's BucketDeployments would upload. A later object replaces an earlier one. */
export function readBucketObjects(stack: Stack): BucketObject[] {
  return stack
    .resources('Custom::CDKBucketDeployment', deploymentSchema)
    .flatMap(({ properties: deployment }) =>
      deployment.SourceObjectKeys.flatMap((objectKey, index) =>
        sourceObjects(deployment, stack.assetDirectory(objectKey), index),
      ),
    );
}

/** Whether a deploy deletes an object that it does not upload again. */
export function isPruned(stack: Stack, { bucketName, key }: BucketObject): boolean {
  return stack
    .resources('Custom::CDKBucketDeployment', deploymentSchema)
    .some(({ properties: deployment }) => {
      const path = posix.relative(`/${deployment.DestinationBucketKeyPrefix}`, `/${key}`);
      const isCovered = deployment.DestinationBucketName === bucketName && !path.startsWith('../');
      return deployment.Prune && isCovered && isSelected(deployment, path);
    });
}

function isSelected({ Exclude, Include }: Deployment, path: string): boolean {
  const matches = (pattern: string): boolean => wildcard(pattern).test(path);
  return !Exclude.some(matches) || Include.some(matches);
}

function sourceObjects(deployment: Deployment, directory: string, index: number): BucketObject[] {
  const markers = encodeMarkers(deployment, index);
  return readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(directory, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => isSelected(deployment, path))
    .map((path) => ({
      bucketName: deployment.DestinationBucketName,
      key: posix.join(deployment.DestinationBucketKeyPrefix, path),
      file: join(directory, path),
      headers: deployment.SystemMetadata,
      markers,
    }));
}

function encodeMarkers(deployment: Deployment, index: number): [string, string][] {
  const config = deployment.SourceMarkersConfig[index];
  const fallback = String(config?.jsonEscape) === 'true' ? 'UNQUOTED_JSON_VALUE' : 'LITERAL';
  return Object.entries(deployment.SourceMarkers[index] ?? {}).map(([marker, value]) => {
    const encoding = config?.markerEncodings[marker] ?? fallback;
    if (typeof value !== 'string' || encoding === 'JSON_VALUE') {
      return [marker, JSON.stringify(value)];
    }
    return [marker, encoding === 'LITERAL' ? value : JSON.stringify(value).slice(1, -1)];
  });
}
