import { removeBuildFolder } from '../bundling/build-folder.ts';
import { bundleProject } from '../bundling/bundle.ts';
import { loadProject } from '../project.ts';

/** A project's functions and web client, ready to deploy. Only `bundleGames` makes one. */
export interface GamesBundle {
  /** The folder that holds the build, until the process ends. Its layout may change. */
  readonly directory: string;
  /** A hash of the code that runs the games. */
  readonly release: string;
}

/**
 * Loads and checks a project, and bundles its functions and web client. Any number of stacks may
 * share the result.
 *
 * @param directory The folder that holds `ghostloop.config.ts`. By default, the current one.
 */
export async function bundleGames(directory = '.'): Promise<GamesBundle> {
  const bundle = await bundleProject(await loadProject({ directory }));
  // By then CDK has copied what it needs into its own assembly.
  process.once('exit', () => removeBuildFolder(bundle.directory));
  return bundle;
}
