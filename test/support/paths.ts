import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const TAG = join(ROOT, 'test/projects/tag');

const PUBLIC_MAPS = process.env['GHOSTLOOP_PUBLIC_MAPS'] ?? join(ROOT, '..', 'shared', 'maps');

/** A file among the public maps, which are others' work and so not in the repository. */
export function publicMap(name: string) {
  const path = join(PUBLIC_MAPS, name);
  if (existsSync(path)) return path;
  process.stderr.write(`SKIPPED: the tests on ${name}, which is not in GHOSTLOOP_PUBLIC_MAPS.\n`);
  return undefined;
}
