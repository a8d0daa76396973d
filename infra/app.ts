// The CDK app that cdk.json names. It deploys the project in the current folder.
import { messageOf } from '../engine/errors.ts';
import { bundleProject } from './bundling/bundle.ts';
import { removeBuildFolder } from './bundling/build-folder.ts';
import { createCheckedApp } from './checked-app.ts';
import { readContext } from './context.ts';
import { loadProject } from './project.ts';
import { GhostloopStack } from './stack/stack.ts';

async function synthesize(): Promise<void> {
  const app = createCheckedApp({ autoSynth: false });
  const { stackName, ...props } = readContext(app);
  const bundle = await bundleProject(await loadProject({ directory: process.cwd() }));
  try {
    new GhostloopStack(app, stackName, { ...props, bundle });
    app.synth();
  } finally {
    removeBuildFolder(bundle.directory);
  }
}

try {
  await synthesize();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
