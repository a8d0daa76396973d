import type { PolicyName } from '../engine/tasks/policies.ts';
import { removeBuildFolder } from '../infra/bundling/build-folder.ts';
import { bundleProject } from '../infra/bundling/bundle.ts';
import { loadProject, type Project, type ProjectOptions } from '../infra/project.ts';
import type { DeploymentProps } from '../infra/stack/props.ts';
import type { AssemblyLocation, Emulator, EmulatorOptions } from '../local-emulator/index.ts';
import { editTemplateFile, type Template } from './template-file.ts';

/** Lambda's usual concurrency quota, which the emulated account has unless it is a new one. */
const ACCOUNT_CONCURRENCY = 1000;

/** What a stack is made from. */
export interface BuildOptions extends ProjectOptions {
  /** A built-in policy in place of the config's. */
  readonly policy?: PolicyName | undefined;
  /** Overrides of the construct's props. */
  readonly props?: DeploymentProps | undefined;
  /** Changes the template before the emulator reads it, to see what a mistake in it would do. */
  readonly editTemplate?: ((template: Template) => void) | undefined;
}

/** A project to run, and any of the emulator's own options (port, data folder, cloud, log…). */
export interface LocalPlatformOptions
  extends BuildOptions, Omit<EmulatorOptions, 'assemblyDirectory' | 'stackName'> {}

export interface LocalPlatform {
  readonly emulator: Emulator;
  /** As last deployed. */
  readonly project: Project;
  /** The synthesized stack that the emulator runs. */
  readonly assembly: AssemblyLocation;
  /**
   * Builds again from the first options and these changes to them, and deploys to the running
   * emulator. Node imports a file once, so give changed rules a `directory` of their own.
   */
  redeploy(changes?: Partial<BuildOptions>): Promise<Project>;
  /** Stops the emulator and deletes the builds. Safe to repeat. */
  stop(): Promise<void>;
}

type Build = Pick<LocalPlatform, 'project' | 'assembly'>;

/** Bundles a project, synthesizes its stack and runs that on the emulator. */
export async function startLocalPlatform(options: LocalPlatformOptions): Promise<LocalPlatform> {
  // Old invocations and old pages read from earlier builds, so each is kept until the end.
  const folders: string[] = [];
  const removeBuilds = (): void => folders.forEach(removeBuildFolder);
  try {
    let deployed = await build(options, folders);
    const { startEmulator } = await import('../local-emulator/index.ts');
    const emulator = await startEmulator({ ...options, ...deployed.assembly });
    return {
      emulator,
      get project() {
        return deployed.project;
      },
      get assembly() {
        return deployed.assembly;
      },
      async redeploy(changes) {
        const next = await build({ ...options, ...changes }, folders);
        await emulator.deploy(next.assembly);
        deployed = next;
        return next.project;
      },
      stop: () => emulator.stop().finally(removeBuilds),
    };
  } catch (error) {
    removeBuilds();
    throw error;
  }
}

/** Adds the folder that it makes to `folders`, even if it then fails. */
async function build(options: LocalPlatformOptions, folders: string[]): Promise<Build> {
  const project = await loadProject(options);
  // The CDK is slow to load, so it loads while the bundlers' own threads are at work.
  const [bundle, { synthesizeQuickly }] = await Promise.all([
    bundleProject(project),
    import('../infra/synthesize.ts'),
  ]);
  folders.push(bundle.directory);
  const { templateFile, ...assembly } = synthesizeQuickly({
    bundle,
    policy: options.policy,
    lambdaConcurrency: options.cloud === 'new-account' ? undefined : ACCOUNT_CONCURRENCY,
    ...options.props,
  });
  if (options.editTemplate) editTemplateFile(templateFile, options.editTemplate);
  return { project, assembly };
}
