import { resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { FUNCTION_NAMES, perFunction, type FunctionName } from '../function-names.ts';
import type { Project } from '../project.ts';
import { functionEntry } from './function-entries.ts';

/** Bundled CommonJS packages still call `require` for Node's own modules. */
const REQUIRE_SHIM =
  "import { createRequire as __createRequire } from 'node:module';" +
  'const require = __createRequire(import.meta.url);';

const ENTRY_PREFIX = 'ghostloop-entry:';

/**
 * Bundles each function into `NAME/index.mjs` in `directory`, and lists the source files in each.
 * It is one build, so that the AWS SDK is parsed once.
 */
export async function bundleFunctions(
  project: Project,
  directory: string,
): Promise<Record<FunctionName, string[]>> {
  const { metafile } = await build({
    entryPoints: FUNCTION_NAMES.map((name) => ({ in: ENTRY_PREFIX + name, out: `${name}/index` })),
    plugins: [generatedEntries(project)],
    absWorkingDir: project.directory,
    outdir: directory,
    outExtension: { '.js': '.mjs' },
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
  return perFunction((name) => {
    const output = Object.values(metafile.outputs).find(
      ({ entryPoint }) => entryPoint === ENTRY_PREFIX + name,
    );
    return Object.keys(output?.inputs ?? {}).map((input) => resolve(project.directory, input));
  });
}

function generatedEntries(project: Project): Plugin {
  const namespace = ENTRY_PREFIX.slice(0, -1);
  return {
    name: namespace,
    setup(bundler) {
      for (const name of FUNCTION_NAMES) {
        bundler.onResolve({ filter: new RegExp(`^${ENTRY_PREFIX}${name}$`) }, () => ({
          path: name,
          namespace,
        }));
        bundler.onLoad({ filter: new RegExp(`^${name}$`), namespace }, () => ({
          contents: functionEntry(name, project),
          resolveDir: project.directory,
        }));
      }
    },
  };
}
