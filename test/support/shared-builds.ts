import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import type { LocalPlatformOptions } from '../../cli/local-platform.ts';
import { createBuildFolder, removeBuildFolder } from '../../infra/bundling/build-folder.ts';
import { loadProject, type Project, type ProjectOptions } from '../../infra/project.ts';
import { ROOT } from './paths.ts';

/** The same for all the processes of one run, which inherit it. */
const runFolder = () => (process.env['GHOSTLOOP_TEST_BUILDS'] ??= createBuildFolder(ROOT));

const keyOf = (options: object) =>
  createHash('sha256').update(JSON.stringify(options)).digest('hex').slice(0, 16);

/** Runs once before all tests. */
export default function setup(project: TestProject) {
  const folder = runFolder();
  project.onTestsRerun(() => {
    removeBuildFolder(folder);
    mkdirSync(folder);
  });
  return () => removeBuildFolder(folder);
}

/**
 * A copy of a project's stack, which the caller may change. A build takes seconds of CPU, so only
 * the first test of a run that asks with these options makes one.
 */
export async function copyOfBuild(options: LocalPlatformOptions) {
  const original = join(runFolder(), keyOf(options));
  if (!existsSync(original)) await buildInto(original, options);
  const assemblyDirectory = mkdtempSync(`${original}-copy-`);
  cpSync(original, assemblyDirectory, { recursive: true });
  const stackName = readFileSync(join(original, 'stack-name'), 'utf8');
  return { assemblyDirectory, stackName };
}

async function buildInto(folder: string, options: LocalPlatformOptions) {
  const { LocalBuilder } = await import('../../cli/local-builder.ts');
  const builder = new LocalBuilder();
  const draft = `${folder}-${process.pid}`;
  try {
    const { assembly } = await builder.build(options);
    cpSync(assembly.assemblyDirectory, draft, { recursive: true });
    writeFileSync(join(draft, 'stack-name'), assembly.stackName);
    renameSync(draft, folder);
  } catch (error) {
    // Another test may have finished the same build first.
    if (!existsSync(folder)) throw error;
  } finally {
    builder.removeAll();
  }
}

const projects = new Map<string, Promise<Project>>();

/** Loaded once in each process. */
export function sharedProject({ directory, map }: ProjectOptions) {
  const key = keyOf({ directory, map });
  const project = projects.get(key) ?? loadProject({ directory, map });
  projects.set(key, project);
  return project;
}
