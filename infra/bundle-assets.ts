import { existsSync, mkdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { AssetStaging, FileSystem, type App, type FingerprintOptions } from 'aws-cdk-lib/core';
import type { Bundle } from './bundling/bundle.ts';

/** A folder of a bundle that a template names by its hash. */
export interface BundleAsset {
  /** From the bundle's folder. */
  readonly path: string;
  readonly hash: string;
  readonly options: FingerprintOptions;
}

export function listBundleAssets(app: App, { directory }: Bundle): BundleAsset[] {
  return app.node
    .findAll()
    .filter((construct) => construct instanceof AssetStaging)
    .filter(({ sourcePath }) => sourcePath.startsWith(directory + sep))
    .map((staging) => {
      // The CDK has no public way to ask what an asset leaves out. A test compares the results.
      const { exclude, ignoreMode }: FingerprintOptions = Reflect.get(
        staging,
        'fingerprintOptions',
      );
      const path = relative(directory, staging.sourcePath);
      return { path, hash: staging.assetHash, options: { exclude, ignoreMode } };
    });
}

/** Puts another bundle's folder into an assembly as the CDK would, and gives its hash. */
export function restage(asset: BundleAsset, bundle: Bundle, assemblyDirectory: string): string {
  const source = join(bundle.directory, asset.path);
  const hash = FileSystem.fingerprint(source, asset.options);
  const staged = join(assemblyDirectory, `asset.${hash}`);
  if (!existsSync(staged)) {
    mkdirSync(staged);
    FileSystem.copyDirectory(source, staged, asset.options);
  }
  return hash;
}
