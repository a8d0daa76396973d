import { join } from 'node:path';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, CacheControl, Source } from 'aws-cdk-lib/aws-s3-deployment';
import { Duration, IgnoreMode, Stack, Validations } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { HASHED_FOLDER } from '../bundling/site-layout.ts';
import { createLoggingRole } from './logging-role.ts';
import type { Settings } from './settings.ts';

export interface SiteContent {
  /** The bundled web client. */
  readonly directory: string;
  /** What the page reads from `config.json`. */
  readonly config: { readonly apiUrl: string; readonly socketUrl: string };
}

/**
 * CDK keeps one uploader in a stack for each memory size, with the role of whoever came first. An
 * unusual size keeps ours apart from that of the stack's other uploads.
 */
const UPLOADER_MEMORY_MB = 1016;
const UPLOADER_SUFFIX = `${UPLOADER_MEMORY_MB}MiB`;

/** Copies the web client to its bucket at each deploy. */
export function uploadSite(
  scope: Construct,
  bucket: IBucket,
  content: SiteContent,
  settings: Settings,
): void {
  const group = new Construct(scope, 'SiteUpload');
  // A second Ghostloop in the stack shares the first one's uploader.
  const own = findUploader(scope) ? undefined : createLoggingRole(group, settings);
  // Nothing is pruned, because a page opened before a deploy still asks for its old chunks.
  const shared = {
    destinationBucket: bucket,
    prune: false,
    memoryLimit: UPLOADER_MEMORY_MB,
    ...own,
  };

  const hashedFiles = new BucketDeployment(group, 'HashedFiles', {
    ...shared,
    sources: [Source.asset(join(content.directory, HASHED_FOLDER))],
    destinationKeyPrefix: HASHED_FOLDER,
    cacheControl: [
      CacheControl.setPublic(),
      CacheControl.maxAge(Duration.days(365)),
      CacheControl.immutable(),
    ],
  });
  const page = new BucketDeployment(group, 'Page', {
    ...shared,
    sources: [
      Source.asset(content.directory, {
        exclude: [`/${HASHED_FOLDER}`],
        ignoreMode: IgnoreMode.GIT,
      }),
      Source.jsonData('config.json', content.config),
    ],
    cacheControl: [CacheControl.noCache()],
  });
  // The new page must not appear before the files that it names.
  const upload = `CustomResource-${UPLOADER_SUFFIX}`;
  page.node.findChild(upload).node.addDependency(hashedFiles.node.findChild(upload));
  if (own) acknowledgeUploader(own.role);
}

/** CDK keeps the uploader's function directly under the stack. */
function findUploader(scope: Construct): Construct | undefined {
  return Stack.of(scope).node.children.find(
    ({ node }) =>
      node.id.startsWith('Custom::CDKBucketDeployment') && node.id.endsWith(UPLOADER_SUFFIX),
  );
}

function acknowledgeUploader(role: Construct): void {
  Validations.of(role).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "CDK's uploader reads the bootstrap bucket and writes the site's, whatever the key.",
  });
  Validations.of(findUploader(role) ?? role).acknowledge({
    id: 'AwsSolutions-L1',
    reason: "CDK chooses its uploader's runtime, which runs only during a deploy.",
  });
}
