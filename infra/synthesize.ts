import { join } from 'node:path';
import { App } from 'aws-cdk-lib/core';
import type { GhostloopProps } from './stack/props.ts';
import { DEFAULT_STACK_NAME, GhostloopStack } from './stack/stack.ts';

/** A synthesized stack on disk. */
export interface Assembly {
  readonly assemblyDirectory: string;
  readonly stackName: string;
  readonly templateFile: string;
}

/**
 * Synthesizes the stack that `cdk deploy` ships, leaving out the checks and metadata that take most
 * of the time.
 */
export function synthesizeQuickly(
  props: GhostloopProps,
  assemblyDirectory = join(props.bundle.directory, 'assembly'),
): Assembly & { readonly app: App } {
  const app = new App({
    outdir: assemblyDirectory,
    autoSynth: false,
    builtinCloudFormationValidation: false,
    stackTraces: false,
    treeMetadata: false,
  });
  const { stackName, templateFile } = new GhostloopStack(app, DEFAULT_STACK_NAME, props);
  app.synth();
  return { app, assemblyDirectory, stackName, templateFile: join(assemblyDirectory, templateFile) };
}
