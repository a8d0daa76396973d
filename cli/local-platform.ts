import type { PolicyName } from '../engine/tasks/policies.ts';
import { removeBuildFolder } from '../infra/bundling/build-folder.ts';
import { bundleProject, type Bundle } from '../infra/bundling/bundle.ts';
import { loadProject, type Project, type ProjectOptions } from '../infra/project.ts';
import type { DeploymentProps } from '../infra/stack/props.ts';
import type { AssemblyLocation, Emulator, EmulatorOptions } from '../local-emulator/index.ts';
import { editTemplateFile, type Template } from './template-file.ts';

/** Lambda's usual concurrency quota, which the emulated account has unless it is a new one. */
const ACCOUNT_CONCURRENCY = 1000;

/** A project to run, and any of the emulator's own options (port, data folder, cloud, log…). */
export interface LocalPlatformOptions
  extends ProjectOptions, Omit<EmulatorOptions, 'assemblyDirectory' | 'stackName'> {
  /** A built-in policy in place of the config's. */
  readonly policy?: PolicyName | undefined;
  /** Overrides of the construct's props. */
  readonly props?: DeploymentProps;
  /** Changes the template before the emulator reads it, to see what a mistake in it would do. */
  readonly editTemplate?: (template: Template) => void;
}

export interface LocalPlatform {
  readonly emulator: Emulator;
  readonly project: Project;
  /** The synthesized stack that the emulator runs. */
  readonly assembly: AssemblyLocation;
  /** Stops the emulator and deletes the build. Safe to repeat. */
  stop(): Promise<void>;
}

/** Bundles a project, synthesizes its stack and runs that on the emulator. */
export async function startLocalPlatform(options: LocalPlatformOptions): Promise<LocalPlatform> {
  const project = await loadProject(options);
  const bundle = await bundleProject(project);
  try {
    const { emulator, assembly } = await emulate(bundle, options);
    const stop = (): Promise<void> =>
      emulator.stop().finally(() => removeBuildFolder(bundle.directory));
    return { emulator, project, assembly, stop };
  } catch (error) {
    removeBuildFolder(bundle.directory);
    throw error;
  }
}

async function emulate(
  bundle: Bundle,
  options: LocalPlatformOptions,
): Promise<Pick<LocalPlatform, 'emulator' | 'assembly'>> {
  const [{ synthesizeQuickly }, { startEmulator }] = await Promise.all([
    import('../infra/synthesize.ts'),
    import('../local-emulator/index.ts'),
  ]);
  const { templateFile, ...assembly } = synthesizeQuickly({
    bundle,
    policy: options.policy,
    lambdaConcurrency: options.cloud === 'new-account' ? undefined : ACCOUNT_CONCURRENCY,
    ...options.props,
  });
  if (options.editTemplate) editTemplateFile(templateFile, options.editTemplate);
  return { emulator: await startEmulator({ ...options, ...assembly }), assembly };
}
