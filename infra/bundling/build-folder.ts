import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Makes a folder for one build under `.ghostloop/build`, so that builds never share files.
 * Its name starts with the process id, by which a later build knows that it may be deleted.
 */
export function createBuildFolder(projectDirectory: string): string {
  const parent = join(projectDirectory, '.ghostloop', 'build');
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent)) {
    const owner = /^(\d+)-/.exec(name)?.[1];
    if (owner !== undefined && !isRunning(Number(owner))) removeBuildFolder(join(parent, name));
  }
  return mkdtempSync(join(parent, `${process.pid}-`));
}

export function removeBuildFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function isRunning(processId: number): boolean {
  try {
    // Signal 0 is not delivered: it only asks whether the process exists.
    return process.kill(processId, 0);
  } catch (error) {
    return !(error instanceof Error && 'code' in error && error.code === 'ESRCH');
  }
}
