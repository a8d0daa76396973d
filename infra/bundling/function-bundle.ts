import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import type { FunctionName } from '../function-names.ts';
import type { Project } from '../project.ts';
import { functionEntry } from './function-entries.ts';

/** Bundled CommonJS packages still call `require` for Node's own modules. */
const REQUIRE_SHIM =
  "import { createRequire as __createRequire } from 'node:module';" +
  'const require = __createRequire(import.meta.url);';

/** Bundles a function into `index.mjs` in `directory`, and lists the source files that it read. */
export async function bundleFunction(
  name: FunctionName,
  project: Project,
  directory: string,
): Promise<string[]> {
  const { metafile } = await build({
    stdin: {
      contents: functionEntry(name, project),
      sourcefile: `${name}-entry.js`,
      resolveDir: project.directory,
    },
    absWorkingDir: project.directory,
    outfile: join(directory, 'index.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    // Lambda runs Node 24, and the emulator whichever Node started it.
    target: 'node20.19',
    // The SDK's ES modules can be tree-shaken, which shortens a cold start by a third.
    mainFields: ['module', 'main'],
    banner: { js: REQUIRE_SHIM },
    // Names stay, so that a stack trace can be read even without its source map.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // Node is not told to apply it: the first error, even a failed condition, would then stall the
    // function for a quarter of a second while the map is parsed. The emulator's log applies it.
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: 'silent',
  });
  return Object.keys(metafile.inputs).map((input) => resolve(project.directory, input));
}
