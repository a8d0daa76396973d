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

/** Copies the web client to its bucket at each deploy. */
export function uploadSite(
  scope: Construct,
  bucket: IBucket,
  content: SiteContent,
  settings: Settings,
): void {
  const group = new Construct(scope, 'SiteUpload');
  const { role, logGroup } = createLoggingRole(group, settings);
  // Nothing is pruned, because a page opened before a deploy still asks for its old chunks.
  const shared = { destinationBucket: bucket, prune: false, role, logGroup };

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
  page.node
    .findChild('CustomResource')
    .node.addDependency(hashedFiles.node.findChild('CustomResource'));
  acknowledgeUploader(role);
}

function acknowledgeUploader(role: Construct): void {
  Validations.of(role).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "CDK's uploader reads the bootstrap bucket and writes the site's, whatever the key.",
  });
  // CDK keeps the uploader's function directly under the stack.
  for (const child of Stack.of(role).node.children) {
    if (!child.node.id.startsWith('Custom::CDKBucketDeployment')) continue;
    Validations.of(child).acknowledge({
      id: 'AwsSolutions-L1',
      reason: "CDK chooses its uploader's runtime, which runs only during a deploy.",
    });
  }
}
